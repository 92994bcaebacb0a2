"""The <queuePlacementPolicy> element, as `QueuePlacementPolicy.fromXml` reads it."""

from typing import cast

from yarnsim.formats.hadoop import tags
from yarnsim.formats.hadoop.document import Element
from yarnsim.formats.hadoop.ignored import ignored, overridden
from yarnsim.formats.hadoop.java import excerpt, trim_queue_name
from yarnsim.model.errors import InputError, Note, did_you_mean
from yarnsim.model.placement import Rule, RuleName, check_rules
from yarnsim.model.queues import full_name


def read_rules(policy: Element, notes: list[Note]) -> tuple[Rule, ...]:
    if not policy.has_nodes:
        raise InputError(f"<{policy.tag}> is empty", policy.location)
    elements = _rule_elements(policy, notes)
    rules = tuple(_rule(element, _parent_rule(element, notes), notes) for element in elements)
    try:
        check_rules(rules)
    except ValueError as error:
        culprit = next((element for element, rule in zip(elements, rules, strict=True) if rule.is_terminal), None)
        raise InputError(str(error), (culprit or elements[-1]).location) from None
    if not rules:
        message = f"<{policy.tag}> has no <rule>, so Hadoop keeps the rules in force: at its start, the default ones"
        notes.append(Note(message, policy.location, "ignored"))
    return rules


def _rule_elements(holder: Element, notes: list[Note]) -> list[Element]:
    notes.extend(ignored(child, ("rule",)) for child in holder.children if child.tag.lower() != "rule")
    return [child for child in holder.children if child.tag.lower() == "rule"]


def _parent_rule(element: Element, notes: list[Note]) -> Rule | None:
    nested = _rule_elements(element, notes)
    if not nested:
        if element.get("name") == "nestedUserQueue":
            raise InputError("the nestedUserQueue rule needs a rule inside it, to name the parent", element.location)
        return None
    *earlier, parent = nested
    notes.extend(overridden(other, parent) for other in earlier)
    if parent.get("name") == "nestedUserQueue":
        raise InputError("the nestedUserQueue rule cannot be the parent of another rule", parent.location)
    notes.extend(
        Note("Hadoop ignores a rule inside a parent rule", child.location, "ignored") for child in parent.children
    )
    return _rule(parent, None, notes)


def _rule(element: Element, parent: Rule | None, notes: list[Note]) -> Rule:
    name = element.get("name")
    if name not in tags.RULES:
        cause = (
            f"{excerpt(name)} is not a placement rule{did_you_mean(name, tags.RULES)}" if name else "a rule has no name"
        )
        raise InputError(cause, element.location)
    create = element.get("create").lower()
    if create not in ("", "true", "false"):
        notes.append(
            Note(f"Hadoop reads create={excerpt(element.get('create'))} as false", element.location, "misread")
        )
    known = ("name", "create", "queue") if name == "default" else ("name", "create")
    for attribute in element.attributes:
        if attribute not in known:
            notes.append(
                Note(f"Hadoop ignores the attribute {attribute} of the {name} rule", element.location, "ignored")
            )
    try:
        return Rule(
            rule=cast(RuleName, tags.RULES[name]),
            create=name == "reject" or create in ("", "true"),
            queue=_default_queue(element, notes) if name == "default" else None,
            parent=parent,
        )
    except ValueError as error:
        raise InputError(str(error), element.location) from None


def _default_queue(element: Element, notes: list[Note]) -> str | None:
    queue = element.get("queue")
    if queue != trim_queue_name(queue).strip("."):
        notes.append(
            Note(
                f"{excerpt(queue)} is not a legal queue name, so Hadoop uses root.default", element.location, "misread"
            )
        )
        return None
    if not queue:
        return None
    if any(not part or part != trim_queue_name(part) for part in queue.split(".")):
        cause = f"Hadoop crashes on an app for {excerpt(queue)}: a part of the name is blank or has outer spaces"
        raise InputError(cause, element.location)
    return full_name(queue)
