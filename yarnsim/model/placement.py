"""Placement rules, which choose the queue of a new app."""

from typing import Literal

from yarnsim.model.limits import MAX_QUEUE_DEPTH
from yarnsim.model.values import Name, Record

RuleName = Literal["specified", "user", "primary_group", "secondary_group", "default", "reject"]


class Rule(Record, frozen=True, kw_only=True):
    rule: RuleName
    create: bool = True  # false: only a declared queue will do
    queue: Name | None = None  # for `default`; root.default otherwise
    parent: Rule | None = None  # yields the queue under which this rule's queue lies

    def __post_init__(self) -> None:
        if self.queue is not None and self.rule != "default":
            raise ValueError(f"the {self.rule} rule takes no queue")
        if self.parent is None:
            return
        if self.rule in ("specified", "default", "reject"):
            raise ValueError(f"the {self.rule} rule takes no parent rule")
        if self._depth() > MAX_QUEUE_DEPTH:
            raise ValueError(f"rules are nested more than {MAX_QUEUE_DEPTH} deep")
        if self.parent.rule in ("reject", self.rule):
            raise ValueError(f"the {self.parent.rule} rule cannot be the parent of the {self.rule} rule")

    def _depth(self) -> int:
        return 1 if self.parent is None else 1 + self.parent._depth()

    @property
    def is_terminal(self) -> bool:
        """Whether Hadoop counts on this rule to settle every app."""
        if self.rule == "reject":
            return True
        always = self.create and self.rule not in ("specified", "secondary_group")
        return always and (self.parent is None or self.parent.is_terminal)


def check_rules(rules: tuple[Rule, ...]) -> None:
    for number, rule in enumerate(rules[:-1], start=1):
        if rule.is_terminal:
            raise ValueError(
                f"placement rule {number} ({rule.rule}) settles every app, so those after it are never reached"
            )
    if rules and not rules[-1].is_terminal:
        raise ValueError("an app could get past the last placement rule: end with `default` or `reject`")
