"""Policies, defaults, minimums and maximums that contradict each other or the cluster."""

from collections.abc import Iterator

from yarnsim.analysis.check.findings import Finding, Rule
from yarnsim.analysis.check.subject import Subject
from yarnsim.analysis.lineage import parent_of
from yarnsim.analysis.phrases import amount, counted, listed
from yarnsim.model.queues import ROOT
from yarnsim.model.states import QueueState
from yarnsim.simulation.explaining.terms import amounts_of


def missing_queues(subject: Subject) -> Iterator[Finding]:
    """Only a queue's policy, or its parent's, keeps Hadoop from creating it."""
    for name in subject.specs:
        parent = parent_of(name)
        if name in subject.queues or parent not in subject.queues:
            continue
        own, above = subject.specs[name].policy or subject.config.defaults.policy, subject.queues[parent].policy
        word = subject.word("policy")
        if own == "fifo" and above != "fifo":
            cause, fix = "fifo is only for leaf queues", f"Give {name} another {word}."
        else:
            cause = f"a {own} queue cannot stand under a {above} one, as {parent} is"
            fix = f"Give {parent} the {word} drf, or make that the default policy."
        inside = " or any queue inside it" * bool(subject.specs[name].queues)
        message = f"Hadoop does not create {name}{inside}, and rejects apps sent there: {cause}"
        yield Finding("queue-not-created", message, fix, subject.where(name, "policy"), name)


def defaults_on_parents(subject: Subject) -> Iterator[Finding]:
    """A default is meant for each leaf, but also caps root and every parent as a whole."""
    for name, queue in subject.queues.items():
        for field in () if queue.is_leaf else ("max_apps", "max"):
            setting = subject.of_queue(name, field)
            if setting.origin != "defaults" or not _binds(subject, queue, field):
                continue
            larger = [leaf.name for leaf in subject.leaves_below(name) if tighter(subject, leaf, field) == name]
            if not larger and (name != ROOT or len(subject.leaves_below(name)) == 1):
                continue
            limit = counted(queue.max_apps or 0, "running app") if field == "max_apps" else setting.value
            whole = "the whole cluster" if name == ROOT else "all queues below it together"
            key = setting.hadoop_name if subject.is_xml else setting.name
            message = f"{key} applies to {name} too, and so holds {whole} to {limit}"
            message += f"; {listed(larger)} can never reach {'its' if len(larger) == 1 else 'their'} own" * bool(larger)
            fix = f"Give {name} a larger {subject.word(field)} of its own."
            yield Finding(
                "default-caps-root" if name == ROOT else "default-caps-parent", message, fix, setting.location, name
            )


def _binds(subject: Subject, queue: QueueState, field: str) -> bool:
    """A limit that allows nothing at all is another rule's."""
    if field == "max_apps":
        return queue.max_apps is not None and 0 < queue.max_apps < 2**31 - 1
    return any(0 < most < subject.capacity[kind] for kind, most in queue.max.items())


def tighter(subject: Subject, queue: QueueState, field: str) -> str | None:
    """The ancestor whose `max` or `max_apps` binds before the queue's own, if there is one."""
    line = list(subject.lineage(queue.name))
    if field == "max_apps":
        found = min(line, key=lambda each: float("inf") if each.max_apps is None else each.max_apps)
        return None if found is queue else found.name
    known = [each for each in line if each is queue or subject.is_known(each.name, "max")]
    for kind, whole in subject.capacity.items() if subject.is_known(queue.name, "max") else ():
        found = min(known, key=lambda each: min(each.max.get(kind, whole), whole))
        if found is not queue:
            return found.name
    return None


def minimums(subject: Subject) -> Iterator[Finding]:
    for name, queue in subject.queues.items():
        if any(queue.min.values()):
            yield from _above_own_maximum(subject, queue)
        claimants = [
            each for each in subject.children(name) if any(each.min.values()) and subject.is_known(each.name, "min")
        ]
        for kind, whole in subject.capacity.items() if claimants else ():
            total = sum(child.min[kind] for child in claimants)
            most = queue.max.get(kind) if subject.is_known(name, "max") and subject.is_known(name, "min") else None
            rule: Rule
            if subject.has_cluster and 0 < whole < total:
                rule, limit = "minimums-exceed-cluster", f"the cluster has {amount(kind, whole)}"
            elif most is not None and 0 < most < total:
                rule, limit = "minimums-exceed-parent", f"the maximum of {name} is {amount(kind, most)}"
            else:
                continue
            names = [child.name for child in sorted(claimants, key=lambda each: -each.min[kind]) if child.min[kind]]
            claim = f"minimum of {names[0]} is" if len(names) == 1 else f"minimums of {listed(names)} add up to"
            message = f"the {claim} {amount(kind, total)}, but {limit}, so that cannot be guaranteed"
            fix = f"Lower {subject.word('min')}, or raise what it must fit in."
            yield Finding(rule, message, fix, subject.where(names[0], "min"), name)
            break


def _above_own_maximum(subject: Subject, queue: QueueState) -> Iterator[Finding]:
    name, quota = queue.name, subject.quota(queue.name, "max")
    if quota is None or not (subject.is_known(name, "max") and subject.is_known(name, "min")):
        return
    for kind, most in amounts_of(subject.sim, quota).items():
        if 0 < queue.min[kind] > most:
            message = f"the maximum of {name}, {amount(kind, max(most, 0))}, is below its minimum,"
            message += f" {amount(kind, queue.min[kind])}, so Hadoop lets it use that much"
            fix = f"Lower {subject.word('min')}, or raise {subject.word('max')}."
            yield Finding("maximum-below-minimum", message, fix, subject.of_queue(name, "max").location, name)
            return
