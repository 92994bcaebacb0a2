"""Who may submit to a queue."""

from typing import Final

from yarnsim.model.queues import ROOT, Acl
from yarnsim.scheduler.entities import User
from yarnsim.scheduler.state import Scheduler

_EVERYONE: Final = Acl(users=("*",))
_NOBODY: Final = Acl()


def record_acls(scheduler: Scheduler) -> None:
    """Hadoop keeps these by name and never forgets one, so a queue that a reload removes keeps its own."""
    for name, spec in scheduler.specs.items():
        default = _EVERYONE if name == ROOT else _NOBODY
        submit, admin = spec.submit_acl, spec.admin_acl
        scheduler.acls[name] = (default if submit is None else submit, default if admin is None else admin)


def groups_of(user: User) -> tuple[str, ...]:
    return (user.name,) if user.groups is None else user.groups


def may_submit(scheduler: Scheduler, user: User, name: str) -> bool:
    """Either list, on the queue or on any ancestor, is enough."""
    path = ""
    for part in name.split("."):
        path = f"{path}.{part}" if path else part
        acls = scheduler.acls.get(path)
        if acls is not None and (_lists(acls[0], user) or _lists(acls[1], user)):
            return True
    return False


def _lists(acl: Acl, user: User) -> bool:
    if "*" in acl.users or "*" in acl.groups or user.name in acl.users:
        return True
    return any(group in acl.groups for group in groups_of(user))
