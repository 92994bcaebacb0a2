"""Access lists and placement rules that do not do what they say."""

from collections import defaultdict
from collections.abc import Iterator

from yarnsim.analysis.check.findings import Finding
from yarnsim.analysis.check.subject import Subject
from yarnsim.analysis.phrases import listed
from yarnsim.model.queues import ROOT, full_name
from yarnsim.simulation.explaining.terms import admits_strangers


def open_acls(subject: Subject) -> Iterator[Finding]:
    undone: dict[str, list[str]] = defaultdict(list)  # by the highest queue that admits everyone
    for name in subject.queues:
        acl = subject.specs[name].submit_acl if name in subject.specs else None
        if acl is not None and "*" not in (*acl.users, *acl.groups):
            admitting = [queue.name for queue in subject.lineage(name) if admits_strangers(subject.sim, queue.name)]
            if admitting:
                undone[admitting[-1]].append(name)
    submit, admin = subject.word("submit_acl"), subject.word("admin_acl")
    for opener, names in undone.items():
        default = ", as it does unless both are set" * (opener == ROOT)
        queues = "every queue" if ROOT in names else listed(names)
        message = f"anyone may submit to {queues}, whatever {submit} says: {submit} or {admin} on the queue"
        message += f" or on any ancestor is enough, and {opener} admits everyone{default}"
        fix = f"Set both {submit} and {admin} on {opener}" + (
            "; a single space means nobody." if subject.is_xml else "."
        )
        yield Finding("acl-admits-everyone", message, fix, subject.where(names[0], "submit_acl"), names[0])


def default_queues(subject: Subject) -> Iterator[Finding]:
    for rule in subject.sim.scheduler.rules:
        if rule.rule != "default":
            continue
        name = full_name(rule.queue or "default")
        nearest = next(subject.lineage(name))
        if nearest.name == name and not nearest.is_leaf and not subject.specs[name].reservable:
            cause = "it is a parent queue"
        elif nearest.name != name and nearest.is_leaf and rule.create:
            cause = f"it cannot be made below the leaf {nearest.name}"
        else:
            continue
        message = f"apps that fall to the default placement rule go to {name}, and are rejected: {cause}"
        where = subject.origins.get(("placement",)) or subject.where(nearest.name)
        yield Finding("default-queue-rejects", message, "Send them to a leaf queue.", where, name)
