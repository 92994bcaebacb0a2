"""YAML as a tree of nodes that know their lines. Every scalar is still text: what it means depends on its place."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Final

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from yarnsim.model.errors import InputError, Location, UnreadableError
from yarnsim.model.limits import MAX_YAML_ALIASED, MAX_YAML_BYTES, MAX_YAML_DEPTH

UNTAGGED: Final = "?"

_TOO_DEEP: Final = f"values are nested more than {MAX_YAML_DEPTH} deep"


class LineError(Exception):
    """A problem in a document whose name is not known at that point."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line
        self.cause = cause


def line_of(node: Node) -> int:
    return int(node.start_mark.line) + 1


def is_null(node: Node) -> bool:
    return isinstance(node, ScalarNode) and not node.style and node.value in ("", "~", "null", "Null", "NULL")


def keys_of(node: Node) -> set[str]:
    return (
        {key.value for key, _ in node.value if isinstance(key, ScalarNode)} if isinstance(node, MappingNode) else set()
    )


class _Composer(yaml.CBaseLoader):
    """libyaml's composer recurses without bound, but it calls these hooks on the way."""

    depth = 0
    nodes = 0

    def descend_resolver(self, current_node: Any, current_index: Any) -> None:
        self.depth += 1
        self.nodes += 1
        if self.depth > MAX_YAML_DEPTH:
            raise LineError(line_of(current_node), _TOO_DEEP)

    def ascend_resolver(self) -> None:
        self.depth -= 1

    def resolve(self, kind: Any, value: Any, implicit: Any) -> str:
        return UNTAGGED


@contextmanager
def located(content: bytes, name: str) -> Iterator[None]:
    """Turns whatever is wrong with the YAML into an InputError."""
    try:
        yield
    except LineError as error:
        raise InputError(error.cause, Location(name, error.line)) from None
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, content, name) from None
    except yaml.reader.ReaderError as error:
        line = content.count(b"\n", 0, error.position) + 1
        raise UnreadableError(f"not UTF-8 text: {error.reason}", Location(name, line)) from None


def _syntax_error(error: yaml.MarkedYAMLError, content: bytes, name: str) -> InputError:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    cause = f"not valid YAML: {error.problem}"
    if error.context and error.context_mark and error.context_mark.line + 1 != line:
        cause += f" ({error.context} on line {error.context_mark.line + 1})"
    for number, text in enumerate(content.splitlines()[:line], start=1):
        if number == line and text.lstrip(b" ").startswith(b"\t"):
            cause = "YAML is indented with spaces, and this line has a tab"
        elif (b"" if number >= line - 1 else b":") + "\N{NO-BREAK SPACE}".encode() in text.partition(b"#")[0]:
            cause = f"not valid YAML: line {number} has a no-break space, where a plain one is needed"
    return UnreadableError(cause, Location(name, line))


def compose(content: bytes, name: str) -> Node:
    if len(content) > MAX_YAML_BYTES:
        raise InputError(f"the file is larger than {MAX_YAML_BYTES // 2**20} MiB, the limit for YAML", Location(name))
    with located(content, name):
        composer = _Composer(content)
        root = composer.get_single_node()
        if root is None:
            raise InputError("the file is empty", Location(name))
        if b"&" in content:
            _measure(root, {}, composer.nodes + len(content) + MAX_YAML_ALIASED)
        return root


def _measure(node: Node, seen: dict[int, tuple[int, int] | None], most: int) -> tuple[int, int]:
    """The size and the depth that a node has once its aliases are written out."""
    if isinstance(node, ScalarNode):
        return 1 + len(node.value) // 16, 1
    if id(node) not in seen:
        seen[id(node)] = None
        children = node.value if isinstance(node, SequenceNode) else [each for pair in node.value for each in pair]
        measures = [_measure(child, seen, most) for child in children]
        seen[id(node)] = 1 + sum(size for size, _ in measures), 1 + max((depth for _, depth in measures), default=0)
    measure = seen[id(node)]
    if measure is None:
        raise LineError(line_of(node), "this value contains an alias of itself")
    if measure[0] > most:
        raise LineError(line_of(node), f"aliases add more than {MAX_YAML_ALIASED:,} values")
    if measure[1] > MAX_YAML_DEPTH:
        raise LineError(line_of(node), _TOO_DEEP)
    return measure


def entries(mapping: Node) -> dict[str, tuple[Node, Node]]:
    """The key's node and the value's node, by key, with `<<` merged in."""
    own: dict[str, tuple[Node, Node]] = {}
    for key, value in mapping.value:
        if not isinstance(key, ScalarNode):
            raise LineError(line_of(key), "a key must be a name")
        if key.value in own:
            raise LineError(line_of(key), f"{key.value!r} is given twice, first on line {line_of(own[key.value][0])}")
        own[key.value] = key, value
    if "<<" in own:
        _, merged = own.pop("<<")
        for source in merged.value if isinstance(merged, SequenceNode) else [merged]:
            if not isinstance(source, MappingNode):
                raise LineError(line_of(source), "only a mapping can be merged with <<")
            own |= {key: entry for key, entry in entries(source).items() if key not in own}
    return own


def load_plain(content: bytes, name: str) -> Any:
    """Dicts, lists and YAML's own scalars, for a file whose meaning is another library's business."""
    compose(content, name)  # for its limits
    with located(content, name):
        return yaml.load(content, yaml.CSafeLoader)
