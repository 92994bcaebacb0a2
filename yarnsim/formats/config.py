"""Loads the scheduler's configuration: a queue file of either kind, and Hadoop's yarn-site.xml over it."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Sequence

from msgspec.structs import replace

from yarnsim.formats.queue_file import check_queue_file, read_queue_file
from yarnsim.formats.source import LoadedConfig, Overlaid, Resolver
from yarnsim.model.limits import MAX_XML_BYTES, MAX_YAML_BYTES
from yarnsim.model.queues import Config
from yarnsim.model.scenario import resource_types_of
from yarnsim.model.settings import Settings
lazy from yarnsim.formats.hadoop.allocations import read_allocations
lazy from yarnsim.formats.hadoop.site import read_site


def load_config(
    name: str | None, resolver: Resolver, site: str | None = None, resource_types: Sequence[str] = ()
) -> LoadedConfig:
    """With no queue file, all is as in a fresh Hadoop. `resource_types` are those that the nodes have."""
    if name is None:
        return with_site(LoadedConfig(Config()), site, resolver)
    content = resolver.read(name, max(MAX_XML_BYTES, MAX_YAML_BYTES))
    if not is_xml(content):
        return checked(with_site(read_queue_file(content, name), site, resolver), name, resource_types)
    base = load_config(None, resolver, site)
    loaded = parse_config(content, name, resolver, base.config.scheduler, resource_types)
    return LoadedConfig(loaded.config, base.notes + loaded.notes, base.origins | loaded.origins)


def parse_config(
    content: bytes, name: str, resolver: Resolver, settings: Settings, resource_types: Sequence[str]
) -> LoadedConfig:
    """Reads a queue file for a scheduler whose settings are already fixed, as a reload does."""
    resource_types = resource_types_of((*settings.resource_types, *resource_types), ())
    if not is_xml(content):
        return checked(read_queue_file(content, name), name, resource_types)
    return read_allocations(name, Overlaid(resolver, name, content), settings, resource_types)


def with_site(loaded: LoadedConfig, site: str | None, resolver: Resolver) -> LoadedConfig:
    if site is None:
        return loaded
    read = read_site(site, resolver, loaded.config.scheduler)
    config = replace(loaded.config, scheduler=read.settings)
    return LoadedConfig(config, loaded.notes + read.notes, loaded.origins | read.origins)


def checked(loaded: LoadedConfig, name: str, resource_types: Sequence[str]) -> LoadedConfig:
    check_queue_file(loaded, name, resource_types)
    return loaded


def is_xml(content: bytes) -> bool:
    start = content[:4096].removeprefix(BOM_UTF8).removeprefix(BOM_UTF16_LE).removeprefix(BOM_UTF16_BE)
    return start.lstrip(b"\0 \t\r\n").startswith(b"<")
