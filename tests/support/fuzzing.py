"""Damages the samples at random, and checks that each is refused cleanly or read into something sound."""

import re
from contextlib import suppress
from random import Random

import msgspec

from support.samples import SAMPLES
from yarnsim.analysis.playing import summarize_played
from yarnsim.formats import yaml_edit
from yarnsim.formats.config import load_config
from yarnsim.formats.hadoop import editing
from yarnsim.formats.hadoop.writer import write_hadoop
from yarnsim.formats.loading import load_scenario
from yarnsim.formats.queues_writer import write_queues
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.source import Uploaded
from yarnsim.model.errors import InputError
from yarnsim.model.scenario import Scenario
from yarnsim.model.steps import AddNode, Submit
from yarnsim.simulation.player import Player

_SPLINTERS = [
    *b""" " ' , ; : . .. - + # % & * *shared &x ! !!str << ? | > < / \\ = [ ] { } [] {} "" ${ } <!-- --> <![CDATA[ ]]>
    &amp; &#0; null true ~ root root. a.b 0 00 -1 0.5 1e999 1e-999 NaN -Infinity 0x10 1_000 1,000 1.000 2147483648
    9223372036854775808 0001-01-01 9999-12-31T23:59-23:59 1/2/24 25:61 12:00pm 1h30m GiB \\ud800 \\u0000 \\n""".split(),
    *(b"", b" ", b"\n", b"\r", b"\t", b"\0", b"\xff", b"\n---\n", b"9" * 400, b"9" * 5000, b"[" * 300),
    *(each.encode() for each in "\ufeff\xa0\x85\u2028²٣İß🙂"),
]
_TOKENS = re.compile(rb"\w+|\s+|.", re.DOTALL)
_VALUES = re.compile(rb'"[^"\n]*"|\[[^][]*\]|\{[^{}]*\}|(?<=>)[^<\n]+|<[^<>]*>|[\w.]+')
_OPTIONS = {"window": b"2s..1m", "node_size": b"8 GiB, 4 vcores, gpu=1", "assume": b"{distribution: choice, of: [1s]}"}
_MOST_PLAYED = 2000  # tasks and nodes


def damaged(content, random):
    for _ in range(random.choice((1, 1, 1, 2, 3))):
        pattern = random.choice((_TOKENS, _VALUES, _VALUES, re.compile(rb".*\n?")))
        parts = list(pattern.finditer(content)) or [re.match(b"", content)]
        start, end = random.choice(parts).span()
        new = random.choice([random.choice(_SPLINTERS)] * 2 + [random.choice(parts)[0]])
        match random.randrange(12):
            case 0:
                content = content[:start]
            case 1 | 2:
                content = content[:start] + content[end:]
            case 3 | 4 | 5:
                content = content[:end] + new + content[end:]
            case 6:
                content = content[:start] + b'"' + new + b'"' + content[end:]
            case _:
                content = content[:start] + new + content[end:]
    return content


def stretched(content, random):
    """With a long run of one piece, on which a careless pattern takes quadratic time."""
    parts = list(_TOKENS.finditer(content))
    start, end = random.choice([parts[0], parts[-1], *[random.choice(parts)] * 8]).span()
    piece = random.choice(
        [content[start:end], content[start : end + 2], b" ", b"\n", random.choice(_SPLINTERS) or b"a"]
    )
    return content[:start] + piece * (40_000 // len(piece)) + content[random.choice((start, end)) :]


def fuzz_file(sample, seed, change=damaged):
    """Returns whether the file was taken."""
    content = change(sample.files["in"], Random(f"{sample.label} {seed}"))
    _, name, *option = sample.arguments
    files = Uploaded(sample.files | {"in": content})
    try:
        is_taken = _is_taken(name, files, RunOptions(**{option[0][2:]: "in"} if option else {}), needs_location=True)
        if is_taken and "--queues" in option:
            _rewrite(content, load_config("in", files).config)
    except Exception as error:
        error.add_note(f"{sample.label}, seed {seed}: {content[:3000]!r}")
        raise
    return is_taken


def fuzz_option(seed, change=damaged):
    random = Random(seed)
    option = random.choice(list(_OPTIONS))
    text = change(_OPTIONS[option], random).decode(errors="surrogateescape")  # as Python has its arguments
    swim = next(sample for sample in SAMPLES if sample.label == "swim")
    options = RunOptions(**{option: {"map_duration": text} if option == "assume" else text})
    try:
        return _is_taken("in", Uploaded(swim.files), options, needs_location=False)
    except Exception as error:
        error.add_note(f"{option}, seed {seed}: {text[:3000]!r}")
        raise


def _is_taken(name, files, options, needs_location):
    try:
        loaded = load_scenario(name, files, options)
    except InputError as error:
        assert error.location or not needs_location, error
        assert str(error).encode()
        return False
    # Decoding holds every value to its field's bounds, which constructors do not.
    assert msgspec.json.decode(msgspec.json.encode(loaded.scenario), type=Scenario) == loaded.scenario
    if _size(loaded.scenario) <= _MOST_PLAYED:
        player = Player(loaded.scenario)
        player.play()
        assert msgspec.json.encode([summarize_played(loaded, player), loaded.notes])
    return True


def _size(scenario):
    tasks = sum(stage.count for step in scenario.steps if type(step) is Submit for stage in step.stages or ())
    return tasks + sum(type(step) is AddNode for step in scenario.steps)


def _rewrite(content, config):
    """What the writers and the editors make of a queue file must load again."""
    load_config("in", Uploaded({"in": write_queues(config).encode()}))
    path = ("root", "queues", "a", "weight")
    with suppress(InputError):
        write_hadoop(config)
    try:
        if content.lstrip().startswith(b"<"):
            edited = editing.set_value(content, path, "7")
        else:
            edited = yaml_edit.set_value(content.decode(), path, "7").encode()
    except InputError:
        return
    assert load_config("in", Uploaded({"in": edited})).config.root.queues["a"].weight == 7
