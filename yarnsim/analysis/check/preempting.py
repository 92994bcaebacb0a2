"""Preemption that can never fire."""

from collections.abc import Iterator

from yarnsim.analysis.check.findings import Finding
from yarnsim.analysis.check.subject import Subject
from yarnsim.analysis.phrases import percent
from yarnsim.formats.queue_file import queue_path
from yarnsim.model.errors import Location
from yarnsim.model.queues import ROOT
from yarnsim.model.states import QueueState
from yarnsim.model.values import MEMORY, VCORES
from yarnsim.simulation.explaining.terms import terms_of

_TIMEOUTS = ("fair_share_timeout", "min_share_timeout")


def first_timeout(subject: Subject) -> tuple[str, str] | None:
    """The queue and the field."""
    timed = ((name, field) for name in subject.queues for field in _TIMEOUTS)
    return next((each for each in timed if getattr(terms_of(subject.sim, each[0]), each[1]) is not None), None)


def switched_off(subject: Subject) -> Iterator[Finding]:
    if not subject.settings.preemption and (found := first_timeout(subject)):
        name, field = found
        switch = subject.word("preemption")
        message = f"{name} has a {subject.word(field)}, but {switch} is off"
        yield _never(message, f"Set {switch} to true, or delete the timeouts.", subject.where(name, field))


def never_fires(subject: Subject) -> Iterator[Finding]:
    if not subject.settings.preemption:
        return
    root, field = subject.queues[ROOT], "preemption_utilization_threshold"
    threshold, word = subject.settings.preemption_utilization_threshold, subject.word(field)
    reach = max(
        root.max.get(kind, whole) / whole for kind in (MEMORY, VCORES) if (whole := subject.capacity[kind] or 1)
    )
    if threshold >= 1:
        message = f"the cluster's use must exceed {word}, which is {threshold:g}"
        yield _never(message, "Set it below 1; the default is 0.8.", subject.of_scheduler(field).location)
    elif subject.has_cluster and reach <= threshold:
        message = f"root's maximum keeps the cluster's use at {percent(reach)} or less,"
        message += f" and it must exceed {percent(threshold)}"
        yield _never(message, f"Set {word} below {reach:.2g}.", subject.of_queue(ROOT, "max").location)
    if not root.preemptable:
        message = f"{subject.word('preemptable')} is false on root, which protects every queue"
        yield _never(message, "Set it only on the queues to be protected.", subject.where(ROOT, "preemptable"))
    if not any(_can_starve(subject, queue) for queue in subject.queues.values()):
        fair, least = map(subject.word, _TIMEOUTS)
        message = f"no queue has a {fair} with a threshold above 0, or a {least} with a minimum"
        yield _never(message, f"Give root or a queue a {fair}.", subject.of_scheduler("preemption").location)


def idle_timeouts(subject: Subject) -> Iterator[Finding]:
    """Root's may be meant for queues to come."""
    for name in subject.queues:
        leaves, terms = subject.leaves_below(name), terms_of(subject.sim, name)
        if name == ROOT or terms.min_share_timeout is None or any(any(leaf.min.values()) for leaf in leaves):
            continue
        if subject.of_queue(name, "min_share_timeout").origin == "set":
            whose = (
                "it has no minimum"
                if subject.queues[name].is_leaf
                else "only a leaf's minimum counts, and none has one"
            )
            message = f"the {subject.word('min_share_timeout')} of {name} never runs: {whose}"
            fix = f"Add a {subject.word('min')}, or use {subject.word('fair_share_timeout')}."
            yield Finding("no-effect", message, fix, subject.where(name, "min_share_timeout"), name)


def overruled_flags(subject: Subject) -> Iterator[Finding]:
    word = subject.word("preemptable")
    for name in subject.queues:
        setting, where = subject.of_queue(name, "preemptable"), subject.origins.get((*queue_path(name), "preemptable"))
        if where is not None and setting.origin == "inherited":
            owner = setting.name.rpartition(".")[0]
            message = f"nothing is ever preempted from {name}: {word} is false on {owner}, which binds all below it"
            yield Finding("no-effect", message, f"Move it from {owner} to the queues to be protected.", where, name)


def _can_starve(subject: Subject, queue: QueueState) -> bool:
    """A parent counts for the leaves that may be made below it."""
    terms = terms_of(subject.sim, queue.name)
    by_minimum = terms.min_share_timeout is not None and queue.is_leaf and any(queue.min.values())
    return by_minimum or (terms.fair_share_timeout is not None and terms.fair_share_threshold > 0)


def _never(cause: str, fix: str, location: Location | None) -> Finding:
    return Finding("preemption-never-fires", f"nothing is ever preempted: {cause}", fix, location)
