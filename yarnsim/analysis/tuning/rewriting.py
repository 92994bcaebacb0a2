"""The user's own queue file, with only some values changed."""

import re
from collections.abc import Mapping

from yarnsim.analysis.changes import setting_path, setting_text, with_setting
from yarnsim.formats import yaml_edit
from yarnsim.formats.config import is_xml, load_config
from yarnsim.formats.hadoop import editing
from yarnsim.formats.hadoop.writer import write_hadoop
from yarnsim.formats.loading import LoadedScenario, load_scenario
from yarnsim.formats.queues_writer import write_queues
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.source import Overlaid, Resolver
from yarnsim.model.errors import InputError, Location
from yarnsim.model.queues import Config


class QueueFile:
    """Where a run's queues are written: in a queue file, inside the workload, or, if they were assumed, nowhere."""

    def __init__(self, workload: str, resolver: Resolver, options: RunOptions, loaded: LoadedScenario) -> None:
        self._workload, self._resolver, self._options = workload, resolver, options
        self._config, self._types = loaded.scenario.config, loaded.scenario.resource_types()
        self._is_inline = loaded.queues_name is None and any(
            origin.file == workload for origin in loaded.config_origins.values()
        )
        self.name = workload if self._is_inline else loaded.queues_name
        self._content = write_queues(self._config).encode() if self.name is None else resolver.read(self.name)

    def rewritten(self, settings: Mapping[str, str]) -> bytes:
        """It is read back, and refused unless it then means exactly the old settings with these changes."""
        content, config = self._content, self._config
        try:
            for name, value in settings.items():
                config = with_setting(config, name, value)
                content = (self._in_xml if is_xml(content) else self._in_yaml)(content, config, name)
            if not self._reads_as(content, config):
                raise InputError("the file would not mean that afterwards")
        except InputError as error:
            where = Location(self.name or self._workload)
            raise InputError(f"cannot write {', '.join(settings)} here: {error.cause}", where) from None
        return content

    def has_changed(self) -> bool:
        return self.name is not None and self._resolver.read(self.name) != self._content

    def _in_yaml(self, content: bytes, config: Config, name: str) -> bytes:
        path = (*("queues",) * self._is_inline, *setting_path(config, name))
        try:
            text, value = content.decode(), setting_text(config, name)
        except UnicodeDecodeError:
            raise InputError("it is not UTF-8") from None
        return (yaml_edit.remove_key(text, path) if value is None else yaml_edit.set_value(text, path, value)).encode()

    def _in_xml(self, content: bytes, config: Config, name: str) -> bytes:
        path, written = setting_path(config, name), write_hadoop(config, self._types)
        for loss in written.losses:
            if loss not in write_hadoop(self._config, self._types).losses:
                raise InputError(loss)
        # The writer leaves out a default, such as a weight of 1, which both formats spell alike.
        value = editing.value_at(written.allocations, path) or setting_text(config, name)
        return editing.set_value(content, path, value and re.sub(r"(?<=\d)\.0(?=%|$)", "", value))

    def _reads_as(self, content: bytes, config: Config) -> bool:
        name = self.name or "queues.yaml"
        resolver = Overlaid(self._resolver, name, content)
        if self._is_inline:
            return load_scenario(name, resolver, self._options).scenario.config == config
        read = load_config(name, resolver, self._options.site, self._types).config
        if is_xml(content):  # where one value has several spellings
            return write_hadoop(read, self._types) == write_hadoop(config, self._types)
        return read == config
