"""Why preemption does or does not come to an app's aid, and what it did."""

from typing import Final

from msgspec.structs import replace

from yarnsim.analysis.phrases import amount, counted, size
from yarnsim.analysis.why.answers import Condition
from yarnsim.analysis.why.moment import Moment
from yarnsim.formats.units import format_duration
from yarnsim.model.explanations import Kill, Spared
from yarnsim.model.values import MEMORY

_SPARED_SHOWN: Final = 8


def could_help(moment: Moment) -> bool:
    """Whether the app lacks what others hold. With preemption off, that matters only if there would be victims."""
    if moment.situation.cause not in ("queue_max", "no_room", "reserved") or moment.can_never_run():
        return False
    return moment.is_owed() and (moment.in_force.settings.preemption or moment.preemption.has_victims)


def conditions(moment: Moment) -> list[Condition]:
    return [each(moment) for each in (_enabled, _utilization, _starved, _timeout, _size, _victims)]


def spared(moment: Moment) -> list[str]:
    """Those who hold the most first."""
    ordered = sorted(moment.preemption.spared, key=lambda each: -each.containers)
    lines = [_spared(moment, each) for each in ordered[:_SPARED_SHOWN]]
    if rest := sum(each.containers for each in ordered[_SPARED_SHOWN:]):
        lines.append(f"{rest:,} more containers are spared for such reasons.")
    return lines


def worded(kill: Kill) -> Kill:
    victim = f"the AM of {kill.app}" if kill.is_master else f"the task {kill.container}"
    wanted = f"{size(kill.for_size)} {'anywhere' if kill.for_place is None else f'at {kill.for_place}'}"
    text = f"At {format_duration(kill.t)}, {victim} was killed on {kill.node}, as {kill.for_app} asked for {wanted}."
    return replace(kill, text=text)


def _enabled(moment: Moment) -> Condition:
    is_on, setting = moment.in_force.settings.preemption, moment.in_force.of_scheduler("preemption")
    return Condition("enabled", is_on, f"Preemption is {'on' if is_on else 'off'} ({setting.source}).")


def _utilization(moment: Moment) -> Condition:
    facts, setting = moment.preemption, moment.in_force.of_scheduler("preemption_utilization_threshold")
    threshold = f"{moment.in_force.word('preemption_utilization_threshold')} {setting.value} ({setting.source})"
    text = f"The cluster's use, {facts.utilization:.3g}, is {'' if facts.is_busy else 'not '}above {threshold}."
    return Condition("utilization", facts.is_busy, text)


def _starved(moment: Moment) -> Condition:
    facts, app, leaf, in_force = moment.preemption, moment.app, moment.leaf, moment.in_force
    setting = in_force.of_queue(leaf.name, "fair_share_threshold")
    is_below = facts.below_fair_for is not None
    product = f"fair share {size(app.fair_share)} × {in_force.word('fair_share_threshold')} {setting.value}"
    text = f"It holds {size(app.used)}, which is {'' if is_below else 'not '}below {size(facts.due)}"
    text += f" = {product} ({setting.source}), or its demand if that is less."
    if any(leaf.min.values()):
        is_met = facts.below_min_for is None
        text += f" {leaf.name} {'has what it wants of' if is_met else 'is below'} its minimum, {size(leaf.min)}."
    return Condition("starved", is_below or facts.below_min_for is not None, text)


def _timeout(moment: Moment) -> Condition:
    facts, terms, in_force = moment.preemption, moment.terms, moment.in_force
    clocks = [("fair_share_timeout", terms.fair_share_timeout, facts.below_fair_for)]
    if facts.below_min_for is not None:
        clocks.append(("min_share_timeout", terms.min_share_timeout, facts.below_min_for))
    sentences, passed = [], False
    for field, timeout, elapsed in clocks:
        setting = in_force.of_queue(moment.leaf.name, field)
        sentence = f"{in_force.word(field)} is {setting.value} ({setting.source})"
        if timeout is not None and elapsed is not None:
            passed = passed or elapsed >= timeout
            sentence += (
                ", and has run out" if elapsed >= timeout else f", of which {format_duration(elapsed)} has passed"
            )
        elif timeout is not None:
            sentence += ", and starts only when it is starved"
        sentences.append(sentence)
    return Condition("timeout", passed, f"Its {'; its '.join(sentences)}.")


def _size(moment: Moment) -> Condition:
    facts = moment.preemption
    lack, needed = amount(MEMORY, facts.lack[MEMORY]), amount(MEMORY, moment.situation.size[MEMORY])
    if facts.covers_container:
        return Condition("size", True, f"It is starved of {lack}, enough for a container that it asks for.")
    return Condition(
        "size", False, f"It is starved of {lack}, and nothing is killed for less than a container, {needed}."
    )


def _victims(moment: Moment) -> Condition:
    facts = moment.preemption
    if any(facts.claimed.values()):
        wait = format_duration(moment.in_force.settings.wait_before_kill)
        return Condition("victims", True, f"{size(facts.claimed)} is marked for it, and dies {wait} after the warning.")
    if facts.has_victims:
        text = f"{counted(facts.takeable, 'container')} could be taken, and one node would then have room."
        if facts.paused_until is not None:
            text += f" After its last turn it must wait until {format_duration(facts.paused_until)}."
        return Condition("victims", True, text)
    if facts.takeable:
        text = f"{counted(facts.takeable, 'container')} could be taken, but no node would need them and then have room."
        return Condition("victims", False, text)
    held = sum(each.containers for each in facts.spared)
    return Condition("victims", False, f"None of the {counted(held, 'container')} of other apps may be taken.")


def _spared(moment: Moment, each: Spared) -> str:
    start = f"{each.app} in {each.queue} keeps {counted(each.containers, 'container')}"
    if each.reason == "queue":
        return f"{start}: its queue is not preemptable ({moment.in_force.of_queue(each.queue, 'preemptable').source})."
    if each.reason == "master":
        return f"{each.app} in {each.queue} keeps its AM: {moment.in_force.word('am_preemption')} is off for it."
    return f"{start}: it holds {size(each.used)}, and would fall below its fair share of {size(each.fair_share)}."
