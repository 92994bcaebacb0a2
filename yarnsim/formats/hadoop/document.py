"""XML as a small tree with line numbers. It uses expat directly, which imports in a twentieth of lxml's time."""

import re
from pyexpat import ErrorString, ExpatError, ParserCreate

from yarnsim.model.errors import InputError, Location, UnreadableError
from yarnsim.model.limits import MAX_XML_DEPTH

DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]{0,200}?encoding\s*=\s*["']([\w.-]+)["']""")


class Element:
    __slots__ = ("attributes", "children", "first_text", "has_nodes", "location", "tag", "text")

    def __init__(self, tag: str, attributes: dict[str, str], location: Location) -> None:
        self.tag = tag
        self.attributes = attributes
        self.location = location
        self.children: list[Element] = []
        self.text = ""  # all the text directly inside
        self.first_text: str | None = None  # the DOM's first child, if that is text; comments do not count
        self.has_nodes = False

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "")


def parse_allocation_xml(name: str, data: bytes) -> Element:
    """As Hadoop's DOM parser is set up: prefixes are part of a tag, and a DOCTYPE is refused."""
    return _TreeBuilder(name, namespaces=False, doctype=False).parse(data)


def parse_configuration_xml(name: str, data: bytes) -> Element:
    """As Hadoop's stream parser is set up: tags are local names, and a DOCTYPE may stand."""
    return _TreeBuilder(name, namespaces=True, doctype=True).parse(data)


def _reason(error: ExpatError) -> str:
    return ErrorString(error.code).replace("not well-formed (invalid token)", "a character that cannot stand here")


class _TreeBuilder:
    def __init__(self, name: str, *, namespaces: bool, doctype: bool) -> None:
        self.name = name
        self.open = [Element("", {}, Location(name))]
        self.texts: list[list[str]] = [[]]
        self.parser = parser = ParserCreate(namespace_separator=" " if namespaces else None)
        parser.buffer_text = True
        parser.StartElementHandler = self.start
        parser.EndElementHandler = self.end
        parser.CharacterDataHandler = lambda text: self.texts[-1].append(text)
        parser.StartCdataSectionHandler = self.end_text
        parser.EndCdataSectionHandler = lambda: self.end_text(even_empty=True)
        parser.ProcessingInstructionHandler = lambda *_: self.other_node()
        parser.EntityDeclHandler = lambda *_: self.refuse("entity declarations are not supported")
        if not doctype:
            parser.StartDoctypeDeclHandler = lambda *_: self.refuse("Hadoop does not allow a DOCTYPE in this file")

    def parse(self, data: bytes) -> Element:
        # expat itself knows no multi-byte encoding but Unicode's, while Java reads GBK and Shift_JIS too.
        declared = DECLARED_ENCODING.match(data)
        try:
            self.parser.Parse(data.decode(declared[1].decode()) if declared else data, True)
        except ExpatError as error:
            cause = f"not well-formed XML: {_reason(error)}"
            raise UnreadableError(cause, Location(self.name, error.lineno)) from None
        except InputError:
            raise
        except (LookupError, ValueError) as error:
            line = data.count(b"\n", 0, error.start) + 1 if isinstance(error, UnicodeDecodeError) else 1
            cause = f"the file cannot be read in the encoding that it declares: {error}"
            raise UnreadableError(cause, Location(self.name, line)) from None
        return self.open[0].children[0]

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self.open) > MAX_XML_DEPTH:
            self.refuse(f"elements are nested over {MAX_XML_DEPTH} deep")
        self.other_node()
        element = Element(tag.rpartition(" ")[2], attributes, Location(self.name, self.parser.CurrentLineNumber))
        self.open[-1].children.append(element)
        self.open.append(element)
        self.texts.append([])

    def end(self, tag: str) -> None:
        self.end_text()
        self.open.pop().text = "".join(self.texts.pop())

    def end_text(self, even_empty: bool = False) -> None:
        element = self.open[-1]
        if not element.has_nodes and (self.texts[-1] or even_empty):
            element.first_text = "".join(self.texts[-1])
            element.has_nodes = True

    def other_node(self) -> None:
        self.end_text()
        self.open[-1].has_nodes = True

    def refuse(self, cause: str) -> None:
        raise InputError(cause, Location(self.name, self.parser.CurrentLineNumber))
