"""Notes on the keys of yarn-site.xml that bear on scheduling, but that yarnsim or Hadoop itself does not act on."""

from yarnsim.formats.hadoop import java, keys
from yarnsim.formats.hadoop.site_values import SiteValues
from yarnsim.model.errors import did_you_mean

_MONITOR = "yarn.resourcemanager.scheduler.monitor."
_UNMODELLED_SWITCHES = {
    keys.FAIR + "continuous-scheduling-enabled": "continuous scheduling; it assigns on heartbeats only",
    keys.FAIR + "migration.mode": "the migration mode",
    "yarn.node-labels.enabled": "node labels",
    "yarn.resourcemanager.reservation-system.enable": "the ReservationSystem",
    "yarn.resourcemanager.opportunistic-container-allocation.enabled": "opportunistic containers",
    "yarn.nodemanager.distributed-scheduling.enabled": "distributed scheduling",
    "yarn.resourcemanager.nodemanagers.heartbeat-interval-scaling-enable": "heartbeat intervals that follow the load",
    "yarn.scheduler.include-port-in-node-name": "ports in node names",
    "yarn.resourcemanager.resource-profiles.enabled": "resource profiles",
}
_ONLY_WHEN_CONTINUOUS = tuple(
    keys.FAIR + key for key in ("locality-delay-node-ms", "locality-delay-rack-ms", "continuous-scheduling-sleep-ms")
)
_HARMLESS = (keys.ALLOCATION_FILE, keys.FAIR + "no-terminal-rule.check")


def review(site: SiteValues) -> None:
    """Comes last, when every key that is modelled has been asked for."""
    _scheduler_class(site)
    for key, what in _UNMODELLED_SWITCHES.items():
        if site.boolean(key, False):
            site.note(key, f"yarnsim does not model {what}")
    for key in _ONLY_WHEN_CONTINUOUS:
        if site.integer(key, java.LONG_MAX) is not None:
            site.note(key, "it acts only under continuous scheduling, which yarnsim does not model")
    if java.trim(site.text(key := "yarn.resourcemanager.placement-constraints.handler") or "disabled") != "disabled":
        site.note(key, "yarnsim does not model placement constraints")
    _unread_keys(site)
    site.properties.notes.extend(note for key, note in site.properties.dropped if key in site.asked)


def _scheduler_class(site: SiteValues) -> None:
    chosen = java.trim(site.text(keys.SCHEDULER_CLASS) or "")
    if chosen and chosen != keys.FAIR_SCHEDULER:
        name = java.excerpt(chosen.rpartition(".")[2] if chosen.rpartition(".")[2] != "FairScheduler" else chosen)
        site.note(
            keys.SCHEDULER_CLASS,
            f"this cluster runs another scheduler, {name}; yarnsim plays the FairScheduler",
            "other-scheduler",
        )
    if site.boolean(_MONITOR + "enable", False):
        cause = "the CapacityScheduler's preemption monitor keeps the FairScheduler from starting"
        if "ProportionalCapacity" not in (site.text(_MONITOR + "policies") or "ProportionalCapacity"):
            site.note(_MONITOR + "enable", "yarnsim does not model scheduling monitors")
        elif chosen == keys.FAIR_SCHEDULER:
            raise site.refusal(_MONITOR + "enable", f"{cause}; its own switch is {keys.FAIR}preemption")
        else:
            site.note(_MONITOR + "enable", f"{cause}, so yarnsim leaves it off")


def _unread_keys(site: SiteValues) -> None:
    unread = [key for key in site.properties.entries if key not in site.asked and key not in _HARMLESS]
    for key in unread:
        if key.startswith(keys.FAIR):
            site.note(
                key, f"Hadoop has no such setting, and ignores it{did_you_mean(key, sorted(site.asked))}", "ignored"
            )
        elif key.startswith(keys.RESOURCE_TYPES + ".") and not key.endswith((".tags", ".units")):
            site.note(key, f"Hadoop ignores it: it is no setting of a type that {keys.RESOURCE_TYPES} lists", "ignored")
    if capacity := [key for key in unread if key.startswith("yarn.scheduler.capacity.")]:
        site.note(capacity[0], "the FairScheduler ignores the keys of capacity-scheduler.xml", "ignored")
