"""Loading Hadoop's files from text."""

from support.inputs import upload
from yarnsim.formats.hadoop.allocations import read_allocations
from yarnsim.formats.hadoop.site import read_site
from yarnsim.model.settings import Settings


def document(content, types=()):
    return read_allocations("fs.xml", upload({"fs.xml": content}), Settings(), types)


def allocations(body, types=()):
    """The body starts on line 2."""
    return document(f"<allocations>\n{body}\n</allocations>", types)


def queue(inside, types=()):
    """The queue root.a, and the notes on its file."""
    loaded = allocations(f'<queue name="a">{inside}</queue>', types)
    return loaded.config.root.queues["a"], notes_of(loaded)


def notes_of(loaded):
    return "\n".join(map(str, loaded.notes))


def setting(key, value, more=""):
    return f"<property><name>{key}</name><value>{value}</value>{more}</property>\n"


def configuration(body):
    return f'<configuration xmlns:xi="http://www.w3.org/2001/XInclude">\n{body}</configuration>'


def site(body, beside=None, **base):
    """The body starts on line 2."""
    return read_site("site.xml", upload({"site.xml": configuration(body), **(beside or {})}), Settings(**base))
