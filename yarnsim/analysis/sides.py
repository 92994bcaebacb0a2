"""The A and B of a comparison, as a user names them: a queue file, a cluster file, a number of nodes or a setting."""

from collections.abc import Sequence

from msgspec.structs import replace

from yarnsim.analysis.compare import Comparison, compare
from yarnsim.analysis.goals import Goal
from yarnsim.analysis.outcome import RunMany
from yarnsim.analysis.playing import warn_of_notes
from yarnsim.analysis.variants import Variants
from yarnsim.formats.config import is_xml
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.source import Resolver
from yarnsim.formats.units import is_number
from yarnsim.formats.yaml_inputs import describes_cluster


def compare_sides(
    a: str, b: str, workload: str, files: Resolver, options: RunOptions, goals: Sequence[Goal], run_many: RunMany
) -> Comparison:
    sides = [_settings(a, files), _settings(b, files)]
    named = sides[0].get("queues", options.queues)  # if B is only a change, it is a change to A's queues
    variants = Variants.of_files(workload, files, replace(options, queues=named))
    sides = [{name: value for name, value in side.items() if (name, value) != ("queues", named)} for side in sides]
    before, after = (variants.scenario(side) for side in sides)
    loaded = [variants.loaded(side) for side in sides]
    warn_of_notes(*loaded)
    assumptions = dict.fromkeys(text for each in loaded for text in each.assumptions)
    return replace(compare(before, after, goals, run_many), assumptions=tuple(assumptions))


def _settings(side: str, files: Resolver) -> dict[str, str]:
    if not files.exists(side):
        name, equals, value = side.partition("=")
        if is_number(side) or equals:
            return {name.strip(): value.strip()} if equals else {"nodes": side}
    content = files.read(side)
    return {"cluster" if not is_xml(content) and describes_cluster(content, side) else "queues": side}
