"""What to say about an element of an allocation file that Hadoop passes over."""

from yarnsim.formats.hadoop import tags
from yarnsim.formats.hadoop.document import Element
from yarnsim.model.errors import Note, did_you_mean

_SLOTS = "it counts MapReduce v1 slots, which YARN does not have; use <{}>"
_JOBS = "it is MapReduce v1's limit on jobs; YARN's is <{}>"
_WHY = {
    "minMaps": _SLOTS.format("minResources"),
    "minReduces": _SLOTS.format("minResources"),
    "maxMaps": _SLOTS.format("maxResources"),
    "maxReduces": _SLOTS.format("maxResources"),
    "maxRunningJobs": _JOBS.format("maxRunningApps"),
    "userMaxJobsDefault": _JOBS.format("userMaxAppsDefault"),
    "poolMaxJobsDefault": _JOBS.format("queueMaxAppsDefault"),
    "defaultPoolSchedulingMode": "it is MapReduce v1's name for <defaultQueueSchedulingPolicy>",
    "minShare": "it belongs in a Spark pool file, which shares one Spark application's cores and is not for YARN",
    "property": "settings of this form belong in yarn-site.xml",
}


def ignored(element: Element, valid_here: tuple[str, ...]) -> Note:
    return Note(f"Hadoop ignores <{element.tag}>{_why(element.tag, valid_here)}", element.location, "ignored")


def overridden(element: Element, by: Element) -> Note:
    message = f"Hadoop ignores <{element.tag}>: <{by.tag}> on line {by.location.line} overrides it"
    return Note(message, element.location, "overridden")


def unmodelled(element: Element) -> Note:
    return Note(f"<{element.tag}> belongs to the ReservationSystem, which yarnsim does not model", element.location)


def _why(tag: str, valid_here: tuple[str, ...]) -> str:
    if tag in _WHY:
        return f": {_WHY[tag]}"
    if tag.rpartition(":")[2] == "include":
        return ": it follows XInclude in yarn-site.xml, but not in an allocation file"
    if tag in tags.RULES and "rule" in valid_here:
        return f': a rule is written <rule name="{tag}"/>'
    if tag in tags.AT_TOP:
        return " here: it belongs directly under <allocations>"
    if tag in tags.IN_QUEUE:
        return " here: it belongs in a <queue>"
    return did_you_mean(tag, valid_here)
