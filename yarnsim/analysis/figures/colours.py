"""One colour per queue."""

import zlib
from collections.abc import Iterable
from typing import Final

from yarnsim.analysis.figures.style import NEUTRAL
from yarnsim.model.queues import ROOT

# The second row is used only once the first is taken. All are readable on white and on near-black.
_PALETTES: Final = (
    ("#4c8dff", "#f59e2b", "#2fb67c", "#e5566d", "#9b6cf0", "#1fb8cd", "#d6b60f", "#ee77c4", "#8fbf3a", "#b9794f"),
    ("#2f5fc4", "#c96a12", "#1c8058", "#a93a52", "#6d48b8", "#17808f", "#94800d", "#b04a8e", "#61852a", "#7f8ea8"),
)
_RESOURCE_COLOURS: Final = ("#6f86d6", "#3aa99f", "#d98a5f", "#b678b0", "#a3a948", "#7d97a8")


def queue_colours(names: Iterable[str]) -> dict[str, str]:
    """Give all the queues of a tree. A name picks its own colour, and takes the next only if that one is in use."""
    queues = set(names) - {ROOT}
    parents = {name.rpartition(".")[0] for name in queues}
    colours = {ROOT: NEUTRAL}
    taken: set[str] = set()
    # Leaves choose first, and siblings one after another, because those are seen side by side.
    for name in sorted(queues, key=lambda name: (name in parents, name.rpartition("."))):
        if len(taken) == sum(map(len, _PALETTES)):
            taken.clear()
        start = zlib.crc32(name.encode()) % len(_PALETTES[0])
        choices = (colour for palette in _PALETTES for colour in palette[start:] + palette[:start])
        colours[name] = next(colour for colour in choices if colour not in taken)
        taken.add(colours[name])
    return colours


def resource_colour(position: int) -> str:
    return _RESOURCE_COLOURS[position % len(_RESOURCE_COLOURS)]
