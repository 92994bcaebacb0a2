"""Queues in which no app can start, or none can get anything done."""

from collections import defaultdict
from collections.abc import Iterator
from math import ceil

from yarnsim.analysis.check.findings import Finding, Rule
from yarnsim.analysis.check.subject import Subject
from yarnsim.analysis.lineage import parent_of
from yarnsim.analysis.phrases import amount, listed, size
from yarnsim.model.explanations import Trial
from yarnsim.model.states import Blocked, QueueState
from yarnsim.model.values import EVERY_TYPE, MEMORY, VCORES
from yarnsim.simulation.explaining.terms import amounts_of, terms_of


def closed_queues(subject: Subject) -> Iterator[Finding]:
    """A default that closes many queues is reported once."""
    said: set[tuple[str, str]] = set()
    for name, queue in subject.queues.items():
        for field, finding in (("max_apps", _no_apps(subject, queue)), ("max", _zero_maximum(subject, queue))):
            if finding is not None and (key := (finding.rule, subject.of_queue(name, field).name)) not in said:
                said.add(key)
                yield finding


def _no_apps(subject: Subject, queue: QueueState) -> Finding | None:
    if queue.max_apps is None or queue.max_apps > 0:
        return None
    message = f"{queue.name} may run {queue.max_apps} apps, so it accepts apps and keeps them waiting for ever"
    fix = f"Set {subject.word('max_apps')} to 1 or more; Hadoop has no value that means unlimited."
    return Finding("no-app-can-run", message, fix, subject.of_queue(queue.name, "max_apps").location, queue.name)


def _zero_maximum(subject: Subject, queue: QueueState) -> Finding | None:
    quota = subject.quota(queue.name, "max")
    if quota is None:
        return None
    location = subject.of_queue(queue.name, "max").location
    fate = "rejects every app that needs some" if queue.is_leaf else "no app below it ever gets any"
    for kind in (kind for kind, most in queue.max.items() if most <= 0 and subject.capacity[kind]):
        part = 0 if kind in quota.amounts else quota.percents.get(kind, quota.percents.get(EVERY_TYPE, 0))
        if part > 0 and subject.has_cluster:
            whole = subject.capacity[kind]
            message = (
                f"{part:g}% of the cluster's {amount(kind, whole)} rounds down to 0, so {queue.name} has no {kind}"
            )
            fix = f"Allow at least {ceil(100 / whole)}% of {kind}, or give the maximum as amounts."
            return Finding("percentage-rounds-to-nothing", f"{message} and {fate}", fix, location, queue.name)
        if part <= 0 and subject.smallest[kind] and kind in (MEMORY, VCORES):
            message = f"{queue.name} may use no {kind}, which every container needs, so no app can run in it"
            fix = f"Give {subject.word('max')} enough {kind} for an AM and its tasks, or delete the queue."
            return Finding("zero-maximum", message, fix, location, queue.name)
    return None


def masters(subject: Subject) -> Iterator[Finding]:
    """What the trials of the smallest app show. Leaves that one setting or one parent holds back share a finding."""
    held: dict[tuple[Rule, str], list[tuple[str, str, str]]] = defaultdict(list)
    for name, trial in subject.trials.items():
        if not any(map(_is_closed, subject.lineage(name))) and (found := _diagnosis(subject, name, trial)):
            rule, owner, field = found
            common = parent_of(name) if field == "weight" else subject.of_queue(owner, field).name
            held[rule, common].append((name, owner, field))
    for (rule, _), cases in held.items():
        leaf, owner, field = cases[0]
        message, fix = _said(subject, rule, owner, field, [case[0] for case in cases])
        yield Finding(rule, message, fix, subject.of_queue(owner, field).location or subject.where(owner), leaf)


def _is_closed(queue: QueueState) -> bool:
    limits = (queue.max_apps, queue.max.get(MEMORY), queue.max.get(VCORES))
    return any(limit is not None and limit <= 0 for limit in limits)


def _diagnosis(subject: Subject, name: str, trial: Trial) -> tuple[Rule, str, str] | None:
    """The rule, and the queue and field that are to blame."""
    if trial.refused_by == "max_container":
        return "am-never-starts", name, "max_container"
    if (blocked := trial.when_alone) is not None:
        return "am-never-starts", blocked.owner, "max" if blocked.rule == "queue_max" else "max_am_share"
    if trial.beside_master is not None:
        return "no-room-beside-am", trial.beside_master.owner, "max"
    if trial.when_busy is not None and subject.has_cluster:
        return "am-waits-while-others-run", name, "weight"
    return None


def _said(subject: Subject, rule: Rule, owner: str, field: str, leaves: list[str]) -> tuple[str, str]:
    trial, where = subject.trials[leaves[0]], listed(leaves)
    smallest, value = size(subject.smallest if trial.refused_by else trial.size), subject.of_queue(owner, field).value
    share = subject.word("max_am_share")
    if rule == "no-room-beside-am":
        message = f"the maximum of {owner}, {value}, holds the smallest AM, {smallest}, but no task beside it"
        return (
            f"{message}, so no app in {where} can finish",
            f"Raise {subject.word(field)} to hold an AM and its tasks.",
        )
    if rule == "am-waits-while-others-run":
        assert trial.when_busy is not None
        message = f"while every queue has an app, {owner} {_allowance(subject, owner, trial.when_busy)}"
        fix = f"Give it more {subject.word('weight')}, a {subject.word('min')} of twice its AM, or a {share} of -1."
        message += f": less than the smallest AM, {smallest}, which then waits even if the cluster has room"
        return message + f"; likewise {listed(leaves[1:])}" * (len(leaves) > 1), fix
    start = f"no AM can ever start in {where}, not even the smallest, {smallest}"
    if field == "max_am_share":
        assert trial.when_alone is not None
        message = f"{start}: with the cluster to itself, {owner} {_allowance(subject, owner, trial.when_alone)}"
        return message, f"Raise its {share}, or set that to -1, or give it a larger maximum or cluster."
    limit = "largest container" if field == "max_container" else "maximum"
    return f"{start}: the {limit} of {owner} is {value}", f"Raise {subject.word(field)} to hold an AM and its tasks."


def _allowance(subject: Subject, leaf: str, blocked: Blocked) -> str:
    share = terms_of(subject.sim, leaf).max_am_share
    allowed = amount(blocked.unit, blocked.limit) if blocked.limit > 0 else f"no {blocked.unit}"
    return f"allows {allowed} for AMs ({subject.word('max_am_share')} {share:g} of its fair share)"


def undeclared_children(subject: Subject) -> Iterator[Finding]:
    word = subject.word("max_child")
    for name, queue in subject.queues.items():
        quota = subject.specs[name].max_child if name in subject.specs else None
        if quota is None:
            continue
        where, most = subject.where(name, "max_child"), amounts_of(subject.sim, quota)
        if queue.is_leaf:
            message = f"{word} has no effect on {name}: it is a leaf, so no queue can be made below it"
            yield Finding("no-effect", message, f"Make it a parent, or use {subject.word('max')}.", where, name)
        elif short := [kind for kind, least in subject.smallest.items() if 0 < least > most[kind]]:
            message = f"no AM can ever start in a queue that is made below {name}: {word} allows"
            message += f" {amount(short[0], max(most[short[0]], 0))}, and the smallest needs {size(subject.smallest)}"
            yield Finding("am-never-starts", message, f"Raise {word} to hold an AM and its tasks.", where, name)
