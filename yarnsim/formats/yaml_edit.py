"""Changes one value in YAML text and leaves every other character alone, so that comments and layout survive."""

import re
from collections.abc import Sequence
from typing import Final

import yaml
from yaml import MappingNode, Node, ScalarNode

from yarnsim.formats.yaml_nodes import compose, is_null
from yarnsim.model.errors import InputError

Entry = tuple[Node, Node]

_INDENT: Final = 2
_BOM: Final = "\ufeff"  # positions do not count it
_BARE_WORDS: Final = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)


def set_value(text: str, path: Sequence[str], value: str) -> str:
    """Sets the key at `path` to `value`, which is YAML on one line. Missing keys are added on the way."""
    if text.startswith(_BOM):
        return _BOM + set_value(text[1:], path, value)
    entries = _follow(text, path)
    missing = path[len(entries) :]
    if not missing:
        return _replace(text, entries[-1], _for_flow(value) if _parent(text, entries).flow_style else value)
    holder = entries[-1][1] if entries else _compose(text)
    if isinstance(holder, MappingNode) and holder.value:
        if holder.flow_style:
            end = _end(holder.value[-1])
            return f"{text[:end]}, {_flow(missing, value)}{text[end:]}"
        return _insert_block(text, _insertion_point(holder, missing, value), _column(holder), missing, value)
    if holder is not None and not (isinstance(holder, MappingNode) or is_null(holder)):
        raise InputError(f"{'.'.join(path[: len(entries)]) or 'the file'} is not a mapping")
    if not entries:
        kept = text if holder is None else text[: holder.start_mark.index] + text[holder.end_mark.index :]
        return _insert_block(kept, len(kept), 0, missing, value)
    if _parent(text, entries).flow_style:
        return _replace(text, entries[-1], f"{{{_flow(missing, value)}}}")
    key = entries[-1][0]
    emptied = _replace(text, entries[-1], "")
    return _insert_block(emptied, key.end_mark.index, key.start_mark.column + _INDENT, missing, value)


def remove_key(text: str, path: Sequence[str]) -> str:
    """Removes the key at `path` with its value, if it is there."""
    if text.startswith(_BOM):
        return _BOM + remove_key(text[1:], path)
    entries = _follow(text, path)
    if len(entries) < len(path):
        return text
    parent, entry = _parent(text, entries), entries[-1]
    start, end = entry[0].start_mark.index, _end(entry)
    if parent.flow_style:
        starts = [key.start_mark.index for key, _ in parent.value]
        position = starts.index(start)
        if position + 1 < len(starts):
            return text[:start] + text[starts[position + 1] :]
        return text[: _end(parent.value[position - 1]) if position else start] + text[end:].removeprefix(",")
    rest = text[: text.rfind("\n", 0, start) + 1] + text[_line_end(text, end) :].removeprefix("\r").removeprefix("\n")
    return set_value(rest, path[:-1], "{}") if len(parent.value) == 1 and len(path) > 1 else rest


def has_key(text: str, path: Sequence[str]) -> bool:
    return len(_follow(text.removeprefix(_BOM), path)) == len(path)


def values_at(text: str, paths: Sequence[Sequence[str]]) -> list[dict[str, str]]:
    """The keys of the mapping at each path, with their values as one line of YAML."""
    document = _compose(text)
    children: dict[int, dict[str, Node]] = {}

    def fields(node: Node | None) -> dict[str, Node]:
        if not isinstance(node, MappingNode):
            return {}
        if id(node) not in children:
            children[id(node)] = {str(key.value): value for key, value in node.value}
        return children[id(node)]

    found = []
    for path in paths:
        node = document
        for name in path:
            node = fields(node).get(name)
        found.append({name: _one_line(value) for name, value in fields(node).items() if _is_flat(value)})
    return found


def quoted(text: str) -> str:
    """The text as a YAML scalar that is safe in any place on a line."""
    if _BARE_WORDS.fullmatch(text) and yaml.safe_load(text) == text:
        return text
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=2**30).strip()


def _compose(text: str) -> Node | None:
    is_empty = all(line.lstrip()[:1] in ("", "#") for line in text.splitlines())
    return None if is_empty else compose(text.encode(), "the text")


def _follow(text: str, path: Sequence[str]) -> list[Entry]:
    """The entries along `path`, as far as they exist."""
    entries: list[Entry] = []
    node = _compose(text)
    for depth, name in enumerate(path, start=1):
        pairs = node.value if isinstance(node, MappingNode) else []
        entry = next(((key, value) for key, value in pairs if key.value == name), None)
        if entry is None:
            break
        node = entry[1]
        if text.startswith("&", node.start_mark.index):  # an alias has its anchor's marks
            raise InputError(f"{'.'.join(path[:depth])} is shared through a YAML anchor, so change it in the text")
        entries.append(entry)
    return entries


def _parent(text: str, entries: list[Entry]) -> MappingNode:
    parent = entries[-2][1] if len(entries) > 1 else _compose(text)
    assert isinstance(parent, MappingNode)
    return parent


def _is_alias(entry: Entry) -> bool:
    """An alias is composed into its anchor's node, which lies earlier in the text."""
    return bool(entry[1].start_mark.index < entry[0].end_mark.index)


def _end(entry: Entry) -> int:
    """Where an entry's own text ends. The mark of a block collection also covers the comments after it."""
    key, value = entry
    if _is_alias(entry):
        return int(key.end_mark.index)
    if isinstance(value, ScalarNode):
        is_block = value.style in ("|", ">")
        return int(value.end_mark.index - (value.end_mark.column + 1 if is_block else 0))
    if getattr(value, "flow_style", False):
        return int(value.end_mark.index)
    last = value.value[-1]
    return _end(last if isinstance(value, MappingNode) else (key, last))


def _column(mapping: MappingNode) -> int:
    return int(mapping.value[0][0].start_mark.column)


def _line_end(text: str, position: int) -> int:
    found = re.compile(r"\r?\n").search(text, position)
    return found.start() if found else len(text)


def _replace(text: str, entry: Entry, value: str) -> str:
    return f"{text[: entry[0].end_mark.index]}: {value}".rstrip(" ") + text[_end(entry) :]


def _insertion_point(mapping: MappingNode, path: Sequence[str], value: str) -> int:
    """A plain setting goes with the other settings, above nested sections. A section goes last."""
    plain = [entry for entry in mapping.value if isinstance(entry[1], ScalarNode)]
    is_setting = len(path) == 1 and not value.startswith("{")
    return _end((plain if plain and is_setting else mapping.value)[-1])


def _insert_block(text: str, after: int, column: int, path: Sequence[str], value: str) -> str:
    """Adds nested keys on new lines, below the line that holds the position `after`."""
    newline = "\r\n" if "\r\n" in text else "\n"
    keys = [f"{' ' * (column + depth * _INDENT)}{quoted(name)}:" for depth, name in enumerate(path)]
    block = f"{newline.join(keys)} {value}"
    end = _line_end(text, after)
    if end == len(text) and text[-1:] in ("", "\n"):
        return f"{text}{block}{newline}"
    return f"{text[:end]}{newline}{block}{text[end:]}"


def _flow(path: Sequence[str], value: str) -> str:
    return f"{quoted(path[0])}: {_for_flow(value) if len(path) == 1 else '{' + _flow(path[1:], value) + '}'}"


def _for_flow(value: str) -> str:
    """Between braces, the comma of `4 GiB, 2 vcores` would start another entry."""
    return quoted(value) if "," in value and value[0] not in "{[\"'" else value


def _is_flat(node: Node) -> bool:
    parts = [value for _, value in node.value] if isinstance(node, MappingNode) else node.value
    return isinstance(node, ScalarNode) or all(isinstance(part, ScalarNode) for part in parts)


def _one_line(node: Node) -> str:
    if isinstance(node, ScalarNode):
        return str(node.value)
    if isinstance(node, MappingNode):
        return "{" + ", ".join(f"{key.value}: {value.value}" for key, value in node.value) + "}"
    return "[" + ", ".join(str(item.value) for item in node.value) + "]"
