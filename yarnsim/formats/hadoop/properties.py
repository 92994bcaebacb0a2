"""A file of <property> elements, as Hadoop's `Configuration` reads it: includes, final values and ${references}."""

import re

from msgspec import Struct

from yarnsim.formats.hadoop.document import Element, parse_configuration_xml
from yarnsim.formats.hadoop.java import excerpt, trim
from yarnsim.formats.source import Resolver
from yarnsim.model.errors import InputError, Location, Note
from yarnsim.model.limits import MAX_INCLUDES, MAX_XML_BYTES, MAX_XML_DEPTH

_MOST_SUBSTITUTIONS = 20
# What yarn-default.xml gives a reference to a key that the file leaves unset.
_HADOOP_DEFAULTS = {
    "yarn.acl.enable": "false",
    "yarn.resourcemanager.am.max-attempts": "2",
    "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms": "1000",
    "yarn.scheduler.minimum-allocation-mb": "1024",
    "yarn.scheduler.maximum-allocation-mb": "8192",
    "yarn.scheduler.minimum-allocation-vcores": "1",
    "yarn.scheduler.maximum-allocation-vcores": "4",
}


class Property(Struct, frozen=True):
    value: str
    location: Location


class Properties:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.entries: dict[str, Property] = {}
        self.notes: list[Note] = []
        self.dropped: list[tuple[str, Note]] = []  # by key: worth saying only of keys that matter
        self._final: set[str] = set()
        self._includes = 0
        self._bytes = 0
        self._depth = 0

    def load(self, name: str) -> Element:
        data = self.resolver.read(name, MAX_XML_BYTES)
        self._bytes += len(data)
        if self._bytes > MAX_XML_BYTES:
            raise InputError(f"the limit for settings is {MAX_XML_BYTES // 2**20} MiB, with includes", Location(name))
        top = parse_configuration_xml(name, data)
        self._visit(top)
        return top

    def get(self, key: str) -> str | None:
        """The value with its references replaced, leftmost first, up to the first that has no value."""
        entry = self.entries.get(key)
        if entry is None:
            return None
        text = entry.value
        for _ in range(_MOST_SUBSTITUTIONS):
            reference = re.search(r"\$\{([^}$ ]++)\}", text)
            value = None if reference is None else self._referent(reference[1], entry.location)
            if reference is None or value is None:
                return text
            if reference[0] in value:
                return entry.value
            text = text[: reference.start()] + value + text[reference.end() :]
        raise InputError(f"{key}: Hadoop gives up after {_MOST_SUBSTITUTIONS} ${{references}}", entry.location)

    def _referent(self, name: str, location: Location) -> str | None:
        # The environment that counts is the ResourceManager's, not this process's, which must stay private.
        if name.startswith("env.") and "-" in name:
            self.notes.append(Note(f"yarnsim reads no environment, so ${{{name}}} takes its default", location))
            return name.partition("-")[2]
        return self.entries[name].value if name in self.entries else _HADOOP_DEFAULTS.get(name)

    def _visit(self, element: Element) -> None:
        self._depth += 1
        if self._depth > MAX_XML_DEPTH:
            raise InputError("elements and includes nest too deeply: does a file include itself?", element.location)
        if element.tag == "property":
            self._property(element)
        elif element.tag == "include":
            self._include(element)
        elif element.tag != "fallback":
            for child in element.children:
                self._visit(child)
        self._depth -= 1

    def _property(self, element: Element) -> None:
        fields = dict(element.attributes)
        for child in element.children:
            if child.tag in ("property", "include"):
                self._visit(child)
            elif child.text:
                fields[child.tag] = trim(child.text) if child.tag == "name" else child.text
        if (key := fields.get("name")) is None:
            return
        if key in self._final:
            self._drop(key, "an earlier value is final", element.location)
        elif "value" not in fields:
            self._drop(key, "it has no value", element.location)
        else:
            if key in self.entries:
                self._drop(key, f"it is set again at {element.location}", self.entries[key].location)
            self.entries[key] = Property(fields["value"], element.location)
        if fields.get("final") == "true":
            self._final.add(key)

    def _drop(self, key: str, why: str, location: Location) -> None:
        self.dropped.append((key, Note(f"Hadoop ignores this {key}: {why}", location, "overridden")))

    def _include(self, element: Element) -> None:
        if (href := element.attributes.get("href")) is None:
            return
        self._includes += 1
        if self._includes > MAX_INCLUDES:
            raise InputError(f"there are more than {MAX_INCLUDES} includes", element.location)
        path = re.sub("^file:(//(localhost)?(?=/))?", "", href)
        if "://" in path:
            raise InputError(f"only local files are included, and {excerpt(href)} is not one", element.location)
        name = self.resolver.beside(element.location.file, path)
        if self.resolver.exists(name):
            self.load(name)
            return
        fallback = next((child for child in element.children if child.tag == "fallback"), None)
        if fallback is None:
            raise InputError(f"the included file {excerpt(href)} is missing, and has no fallback", element.location)
        self.notes.append(Note(f"the included file {excerpt(href)} is missing: its fallback applies", element.location))
        for child in fallback.children:
            self._visit(child)
