"""The <queue> elements of an allocation file, as `AllocationFileQueueParser` reads them."""

from typing import Any

from yarnsim.formats.hadoop import tags
from yarnsim.formats.hadoop.document import Element
from yarnsim.formats.hadoop.ignored import ignored, overridden, unmodelled
from yarnsim.formats.hadoop.java import excerpt, trim_queue_name
from yarnsim.formats.hadoop.values import Values, raw_text
from yarnsim.model.errors import InputError, Location, Note
from yarnsim.model.limits import MAX_QUEUE_DEPTH, MAX_QUEUES
from yarnsim.model.queues import ROOT, QueueSpec


class Draft:
    """A queue while it is read. Hadoop keeps settings by full name, so two declarations of one queue merge."""

    def __init__(self, name: str, location: Location) -> None:
        self.name = name
        self.location = location
        self.fields: dict[str, Any] = {}
        self.sources: dict[str, Element] = {}
        self.children: dict[str, Draft] = {}

    def set(self, field: str, value: object, source: Element) -> None:
        self.fields[field] = value
        self.sources[field] = source

    def finish(self, path: tuple[str, ...], origins: dict[tuple[str, ...], Location]) -> QueueSpec:
        origins[path] = self.location
        origins.update({(*path, field): self.sources[field].location for field in self.fields})
        queues = {name: child.finish((*path, "queues", name), origins) for name, child in self.children.items()}
        fields = self.fields | {"parent": False} if queues or self.name == ROOT else self.fields
        try:
            return QueueSpec(**fields, queues=queues)
        except ValueError as error:
            raise InputError(str(error), self.location) from None


class QueueTreeReader:
    def __init__(self, values: Values) -> None:
        self.values = values
        self.notes = values.notes
        self.count = 0
        self.implies_root = True

    def read(self, top: Element) -> Draft:
        elements = [element for element in top.children if element.tag in tags.QUEUES]
        root = Draft(ROOT, top.location)
        for element in elements:
            name = element.get("name")
            if name.lower() == ROOT and len(elements) > 1:
                raise InputError("root is declared, so every other queue must stand inside it", element.location)
            if name == ROOT:
                self.implies_root = False
                root.location = element.location
                self._fill(root, element)
                continue
            child = self._child(root, element)
            if name.lower() == ROOT:
                self._lose_settings(child)
                message = f"only 'root' in lower case is the root: Hadoop creates {child.name} and the queues inside it"
                self.notes.append(Note(f"{message}, and ignores all their settings", element.location, "ignored"))
        self._settle_parents(root)
        return root

    def _child(self, parent: Draft, element: Element) -> Draft:
        name = trim_queue_name(element.get("name"))
        if not name:
            raise InputError(f"a <{element.tag}> has no name", element.location)
        if "." in name:
            raise InputError(f"the queue name {excerpt(name)} has a dot; nest the queues instead", element.location)
        self.count += 1
        if self.count > MAX_QUEUES or parent.name.count(".") >= MAX_QUEUE_DEPTH:
            raise InputError(f"the limit is {MAX_QUEUES:,} queues, nested {MAX_QUEUE_DEPTH} deep", element.location)
        if child := parent.children.get(name):
            message = f"{child.name} is also declared on line {child.location.line}; Hadoop merges the two"
            self.notes.append(Note(message, element.location, "declared-twice"))
        else:
            child = parent.children[name] = Draft(f"{parent.name}.{name}", element.location)
        self._fill(child, element)
        return child

    def _fill(self, queue: Draft, element: Element) -> None:
        is_parent = element.get("type") == "parent"
        for attribute, value in element.attributes.items():
            if attribute != "name" and (attribute, value) != ("type", "parent"):
                self.notes.append(
                    Note(f"Hadoop ignores {attribute}={excerpt(value)} on a queue", element.location, "ignored")
                )
        for child in element.children:
            if child.tag in tags.QUEUE_FIELDS:
                self._set(queue, tags.QUEUE_FIELDS[child.tag], child)
            elif child.tag == "reservation":
                queue.set("reservable", True, child)
            elif child.tag in tags.RESERVATION_ACLS:
                raw_text(child)
                self.notes.append(unmodelled(child))
            elif _is_child_queue(child.tag):
                self._child(queue, child)
                is_parent = True
            else:
                self.notes.append(ignored(child, tags.IN_QUEUE))
        if is_parent:
            queue.set("parent", True, element)
            for child in element.children:
                if child.tag in ("reservation", "maxAMShare"):
                    raise InputError(f"{queue.name} is a parent queue, so it cannot have <{child.tag}>", child.location)

    def _set(self, queue: Draft, field: str, element: Element) -> None:
        value = self.values.read(element, field)
        if field == "preemptable" and queue.fields.get(field) is False:  # Hadoop only collects those that say false
            self.notes.append(overridden(element, queue.sources[field]))
            return
        if field in queue.sources:
            self.notes.append(overridden(queue.sources[field], element))
        queue.set(field, value, element)

    def _lose_settings(self, queue: Draft) -> None:
        """Hadoop files the settings under ROOT.a, but names the queue root.ROOT.a."""
        is_parent = queue.fields.get("parent") or queue.fields.get("reservable")
        queue.fields = {"parent": True} if is_parent else {}
        queue.sources["parent"] = Element("queue", {}, queue.location)
        for child in queue.children.values():
            self._lose_settings(child)

    def _settle_parents(self, queue: Draft) -> None:
        """Root, and a queue declared once as a leaf and once as a parent, have no use for a leaf's settings."""
        if queue.name == ROOT or queue.fields.get("parent"):
            for field in ("max_am_share", "reservable"):
                if queue.fields.pop(field, None) is not None:
                    self.values.note(
                        queue.sources[field], f"it has no effect, since {queue.name} is a parent queue", "ignored"
                    )
        for child in queue.children.values():
            self._settle_parents(child)


def _is_child_queue(tag: str) -> bool:
    """Hadoop asks whether "queue" ends with the tag, so <ue> declares a queue too."""
    return "queue".endswith(tag) or tag == "pool"
