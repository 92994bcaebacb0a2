"""Choosing the queue of a new app. A rule yields a queue, passes, or refuses the app."""

from yarnsim.model.placement import Rule
from yarnsim.model.queues import ROOT, full_name
from yarnsim.model.settings import Settings
from yarnsim.scheduler.access import groups_of
from yarnsim.scheduler.asks import Refusal
from yarnsim.scheduler.entities import User
from yarnsim.scheduler.state import Scheduler


def replace_rules(scheduler: Scheduler, rules: tuple[Rule, ...] | None) -> None:
    if rules:
        scheduler.rules = rules
    elif rules is None or not scheduler.rules:
        scheduler.rules = implied_rules(scheduler.settings)


def implied_rules(settings: Settings) -> tuple[Rule, ...]:
    create = settings.allow_undeclared_queues
    rules = [Rule(rule="specified", create=create)]
    if settings.user_as_default_queue:
        rules.append(Rule(rule="user", create=create))
    if not (settings.user_as_default_queue and create):
        rules.append(Rule(rule="default"))
    return tuple(rules)


def place(scheduler: Scheduler, requested: str, user: User) -> str:
    """The full name of the queue, which need not exist yet."""
    if not requested:
        raise Refusal("its queue name is empty")
    for rule in scheduler.rules:
        name = _apply(scheduler, rule, requested, user)
        if name is not None:
            # Hadoop keeps the requested name if the two differ only in letter case.
            return full_name(requested) if name != requested and name.lower() == requested.lower() else name
    raise Refusal(f"no placement rule has a queue for user {user.name} asking for {requested}")


def _apply(scheduler: Scheduler, rule: Rule, requested: str, user: User) -> str | None:
    names = _candidates(rule, requested, user)
    prefix: str | None = None
    if rule.parent is not None:
        prefix = _apply(scheduler, rule.parent, requested, user)
        if prefix is None or (prefix in scheduler.queues and scheduler.queues[prefix].is_leaf):
            return None
    may_create = rule.create and rule.rule != "secondary_group"
    for name in names:
        path = full_name(name) if prefix is None else f"{prefix}.{name}"
        if may_create or (path in scheduler.queues and scheduler.queues[path].is_declared):
            return path
    return None


def _candidates(rule: Rule, requested: str, user: User) -> list[str]:
    kind = rule.rule
    if kind == "specified":
        if requested != requested.strip() or requested.startswith(".") or requested.endswith("."):
            raise Refusal(f"the queue name {requested!r} has a space or a dot at one end")
        return [] if requested == "default" else [requested]
    if kind == "user":
        return [_as_queue_name(user.name)]
    if kind == "default":
        return [rule.queue or f"{ROOT}.default"]
    if kind == "reject":
        return []
    groups = [_as_queue_name(group) for group in groups_of(user)]
    if not groups:
        raise Refusal(f"user {user.name} has no group to be placed by")
    return groups[:1] if kind == "primary_group" else groups  # Hadoop does not leave the primary group out


def _as_queue_name(name: str) -> str:
    return name.strip().replace(".", "_dot_")
