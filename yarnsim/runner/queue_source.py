"""A queue file in memory, with the files that it needs, so that reading it never touches the server's disk."""

from collections.abc import Sequence

from msgspec import Struct

from yarnsim.formats.config import is_xml, load_config, parse_config
from yarnsim.formats.queues_writer import losses_in_yaml, write_queues
from yarnsim.formats.source import LoadedConfig, Uploaded
from yarnsim.model.settings import Settings
from yarnsim.store.store import Store


class QueueSource(Struct, frozen=True, kw_only=True):
    name: str
    site: str | None = None
    files: dict[str, bytes]  # by name: the queue file, the site file, and whatever that includes

    @property
    def is_xml(self) -> bool:
        return is_xml(self.files[self.name])

    def load(self, resource_types: Sequence[str] = (), settings: Settings | None = None) -> LoadedConfig:
        """`settings` are for a fair-scheduler.xml that comes without a site file, and so has none of its own."""
        resolver = Uploaded(self.files)
        if settings is not None and self.is_xml and self.site is None:
            return parse_config(self.files[self.name], self.name, resolver, settings, resource_types)
        return load_config(self.name, resolver, self.site, resource_types)


class Converted(Struct, frozen=True):
    text: str
    notes: list[str]


class ConvertToYaml(Struct, frozen=True, tag=True):
    source: QueueSource

    def perform(self, store: Store) -> Converted:
        loaded = self.source.load()
        return Converted(write_queues(loaded.config), [*map(str, loaded.notes), *losses_in_yaml(loaded.config)])
