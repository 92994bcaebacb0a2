"""Reads fair-scheduler.xml, in the order of `AllocationFileLoaderService.reloadAllocations`."""

from collections.abc import Sequence
from typing import Any

from yarnsim.formats.hadoop import tags
from yarnsim.formats.hadoop.document import Element, parse_allocation_xml
from yarnsim.formats.hadoop.ignored import ignored, overridden, unmodelled
from yarnsim.formats.hadoop.queue_tree import Draft, QueueTreeReader
from yarnsim.formats.hadoop.rules import read_rules
from yarnsim.formats.hadoop.surprises import Origins, surprises
from yarnsim.formats.hadoop.values import Values, raw_text
from yarnsim.formats.source import LoadedConfig, Resolver
from yarnsim.model.errors import InputError, Location, UnreadableError
from yarnsim.model.limits import MAX_XML_BYTES
from yarnsim.model.placement import Rule
from yarnsim.model.queues import ROOT, Config, Defaults, UserSpec
from yarnsim.model.settings import Settings
from yarnsim.model.values import MEMORY, VCORES
lazy from yarnsim.formats.strangers import refuse_foreign_queues


class RefusedAfterRules(InputError):
    """A refusal that comes when Hadoop has already put the file's placement rules in force."""

    def __init__(self, cause: str, location: Location | None, placement: tuple[Rule, ...] | None = ()) -> None:
        super().__init__(cause, location)
        self.placement = placement


def read_allocations(name: str, resolver: Resolver, settings: Settings, resource_types: Sequence[str]) -> LoadedConfig:
    """`resource_types` are those that the run knows; memory and vcores may be left out."""
    content = resolver.read(name, MAX_XML_BYTES)
    top = parse_allocation_xml(name, content)
    if top.tag != "allocations":
        refuse_foreign_queues(content, name)
        hint = ": this is a file of settings, such as yarn-site.xml, which --site takes" * (top.tag == "configuration")
        raise UnreadableError(f"the top element is <{top.tag}>, not <allocations>{hint}", top.location)
    known = dict.fromkeys((*settings.resource_types, *resource_types))
    return _Reader(Values([kind for kind in known if kind not in (MEMORY, VCORES)])).read(top, settings)


class _Reader:
    def __init__(self, values: Values) -> None:
        self.values = values
        self.notes = values.notes
        self.origins: Origins = {}
        self.users: dict[str, UserSpec] = {}
        self.user_limits: dict[str, Element] = {}
        self.last: dict[str, Element] = {}  # of each top-level setting

    def read(self, top: Element, settings: Settings) -> LoadedConfig:
        for element in top.children:
            self._take(element)
        queues = QueueTreeReader(self.values)
        root = queues.read(top)
        placement = None
        if policy := self.last.get(tags.PLACEMENT):
            placement = read_rules(policy, self.notes)
            self.origins["placement",] = policy.location
        try:
            self._seed(root)
            defaults = self._defaults()
        except InputError as error:
            raise RefusedAfterRules(error.cause, error.location, placement) from None
        config = Config(
            scheduler=settings,
            defaults=defaults,
            root=root.finish((ROOT,), self.origins),
            users=self.users,
            placement=placement,
            implied_root=queues.implies_root,
        )
        notes = [*self.notes, *surprises(config, self.origins)]
        notes.sort(key=lambda note: (note.location and note.location.line) or 0)
        return LoadedConfig(config, tuple(notes), self.origins)

    def _take(self, element: Element) -> None:
        """The first pass. Of most settings it only keeps the last text, so an earlier one may be bad."""
        tag = element.tag
        if tag not in tags.AT_TOP:
            self.notes.append(ignored(element, tags.AT_TOP))
        elif tag == "user":
            self._user(element)
        elif tag not in tags.QUEUES:
            if tag != tags.PLACEMENT:
                raw_text(element)
            if tags.DEFAULT_FIELDS.get(tag) == "policy":
                tag = "defaultQueueSchedulingPolicy"
                if self.values.policy(element) == "fifo":
                    raise InputError("fifo cannot be the default policy: it is only for leaf queues", element.location)
            if tag in tags.RESERVATION_CLASSES:
                self.notes.append(unmodelled(element))
            if tag in self.last:
                self.notes.append(overridden(self.last[tag], element))
            self.last[tag] = element

    def _user(self, element: Element) -> None:
        name = element.get("name")
        for child in element.children:
            if child.tag != "maxRunningApps":
                self.notes.append(ignored(child, ("maxRunningApps",)))
                continue
            if name in self.user_limits:
                self.notes.append(overridden(self.user_limits[name], child))
            self.user_limits[name] = child
            self.users[name] = UserSpec(max_apps=self.values.count(child))
            self.origins["users", name] = element.location
            self.origins["users", name, "max_apps"] = child.location

    def _seed(self, root: Draft) -> None:
        for tag, field in tags.ROOT_FIELDS.items():
            element = self.last.get(tag)
            if element and field in root.fields:
                self.notes.append(overridden(element, root.sources[field]))
            elif element:
                root.set(field, self.values.read(element, field), element)

    def _defaults(self) -> Defaults:
        fields: dict[str, Any] = {}
        for tag, field in tags.DEFAULT_FIELDS.items():
            if element := self.last.get(tag):
                fields[field] = self.values.read(element, field)
                self.origins["defaults", field] = element.location
        return Defaults(**fields)
