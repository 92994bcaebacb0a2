"""Changes one value in an allocation file and leaves every other character alone, so that comments survive."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator, Sequence
from pyexpat import ParserCreate
from typing import Final
from xml.sax.saxutils import quoteattr

from yarnsim.formats.hadoop import tags
from yarnsim.formats.hadoop.document import DECLARED_ENCODING
from yarnsim.formats.hadoop.java import trim_queue_name
from yarnsim.model.errors import InputError
from yarnsim.model.queues import ROOT

_TAG: Final = re.compile(rb"""<(?:[^>"']|"[^"]*"|'[^']*')*>""")
_VALUE: Final = re.compile(rb"((?:\s|<!--.*?-->)*+)(.*?)((?:\s|<!--(?:(?!-->).)*-->)*)", re.DOTALL)
_FIELDS: Final = {ROOT: tags.QUEUE_FIELDS, "users": {"maxRunningApps": "max_apps"}, "defaults": tags.DEFAULT_FIELDS}


class _Span:
    """An element, and where it lies among the bytes."""

    def __init__(self, tag: str, name: str, start: int, inner_start: int) -> None:
        self.tag = tag
        self.name = name
        self.start = start
        self.inner_start = self.inner_end = self.end = inner_start
        self.children: list[_Span] = []


def value_at(content: bytes, path: Sequence[str]) -> str | None:
    """The text, still escaped, of the element for a path in the model, such as (root, queues, prod, weight)."""
    data = content.decode(_encoding(content)).encode()
    found = _settings(_owners(_parse(data), path), path)
    return data[found[-1].inner_start : found[-1].inner_end].decode() if found else None


def set_value(content: bytes, path: Sequence[str], value: str | None) -> bytes:
    """`value` is as `value_at` gives it, and None removes the setting. The file must be one that loads."""
    encoding = _encoding(content)
    data = content.decode(encoding).encode()
    top = _parse(data)
    owners = _owners(top, path)
    present = _settings(owners, path)
    if value is None:
        for element in reversed(present):
            data = _without(data, element)
    elif present:  # of several, Hadoop takes the last
        data = _with_text(data, present[-1], value.encode())
    else:
        tag = _tags_of(path)[0]
        markup = f"<{tag}>{value}</{tag}>"
        if owners:
            data = _with_child(data, owners[-1], markup.encode())
        elif path[0] == "users":
            data = _with_child(data, top, f"<user name={quoteattr(path[1])}>{markup}</user>".encode())
        else:
            raise InputError(f"the file has no <queue> element for {'.'.join(path[:-1:2])}")
    return data.decode().encode(encoding, "xmlcharrefreplace")


def _encoding(content: bytes) -> str:
    """One that keeps a byte order mark as it is."""
    if declared := DECLARED_ENCODING.match(content):
        return declared[1].decode()
    return {BOM_UTF16_LE: "utf-16-le", BOM_UTF16_BE: "utf-16-be"}.get(content[:2], "utf-8")


def _parse(data: bytes) -> _Span:
    parser = ParserCreate("utf-8")
    unclosed = [_Span("", "", 0, 0)]

    def past_tag() -> int:
        tag = _TAG.match(data, parser.CurrentByteIndex)
        assert tag is not None
        return tag.end()

    def start(tag: str, attributes: dict[str, str]) -> None:
        span = _Span(tag, attributes.get("name", ""), parser.CurrentByteIndex, past_tag())
        unclosed[-1].children.append(span)
        unclosed.append(span)

    def end(_tag: str) -> None:
        span = unclosed.pop()
        if not data.endswith(b"/>", 0, span.inner_start):
            span.inner_end, span.end = parser.CurrentByteIndex, past_tag()

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.Parse(data, True)
    return unclosed[0].children[0]


def _tags_of(path: Sequence[str]) -> list[str]:
    found = [tag for tag, field in _FIELDS.get(path[0], {}).items() if field == path[-1]]
    if not found:
        raise InputError("Hadoop's allocation file has no such setting")
    return found


def _owners(top: _Span, path: Sequence[str]) -> list[_Span]:
    """The elements in which the setting can stand. A queue or a user may be declared more than once."""
    if path[0] == "users":
        return [child for child in top.children if (child.tag, child.name) == ("user", path[1])]
    if path[0] != ROOT:
        return [top]
    names = path[2:-1:2]
    owners = list(_queues_named(ROOT, [top])) or ([top] if names else [])
    for name in names:
        owners = list(_queues_named(name, owners))
    return owners


def _queues_named(name: str, parents: list[_Span]) -> Iterator[_Span]:
    children = (child for parent in parents for child in parent.children)
    return (child for child in children if child.tag in tags.QUEUES and trim_queue_name(child.name) == name)


def _settings(owners: list[_Span], path: Sequence[str]) -> list[_Span]:
    wanted = _tags_of(path)
    return [child for owner in owners for child in owner.children if child.tag in wanted]


def _with_text(data: bytes, element: _Span, text: bytes) -> bytes:
    """Blanks and comments around the old text stay."""
    parts = _VALUE.fullmatch(data, element.inner_start, element.inner_end)
    assert parts is not None
    return data[: parts.start(2)] + text + data[parts.end(2) :]


def _without(data: bytes, element: _Span) -> bytes:
    is_alone = data.startswith((b"\n", b"\r\n"), element.end)
    return data[: element.start - len(_indent(data, element)) * is_alone] + data[element.end :]


def _with_child(data: bytes, parent: _Span, markup: bytes) -> bytes:
    """It goes first, laid out like the child that was first."""
    outer = _indent(data, parent)
    inner = _indent(data, parent.children[0]) if parent.children else outer and outer + b"  "
    if parent.end == parent.inner_start:  # <queue name="a"/>
        opened = data[: parent.end - 2].rstrip() + b">"
        return opened + inner + markup + outer + f"</{parent.tag}>".encode() + data[parent.end :]
    # A comment on the line of the opening tag stays there.
    remark = re.compile(rb"(?:[ \t]*<!--[^\n]*?-->)*").match(data, parent.inner_start)
    at = remark.end() if remark else parent.inner_start
    return data[:at] + inner + markup + (outer if at == parent.inner_end else b"") + data[at:]


def _indent(data: bytes, element: _Span) -> bytes:
    """The line break and the blanks before an element, if it begins a line."""
    start = data.rfind(b"\n", 0, element.start)
    if start < 0 or data[start : element.start].strip():
        return b""
    return data[start - data.endswith(b"\r", 0, start) : element.start]
