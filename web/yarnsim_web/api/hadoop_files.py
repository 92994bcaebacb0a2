"""Between the queue editor's YAML and Hadoop's two files."""

from typing import Annotated, Final

from msgspec import Meta, Struct

from yarnsim.formats.hadoop.writer import SITE_NAME, write_hadoop
from yarnsim.runner.queue_source import Converted, ConvertToYaml, QueueSource
from yarnsim.runner.tasks import ask
from yarnsim_web.api.endpoints import Area, File, Request, by_name
from yarnsim_web.api.queue_file import Draft, load_draft
from yarnsim_web.workspace import workspace

api: Final = Area("Hadoop's files")


class HadoopUpload(Request, frozen=True, kw_only=True):
    allocations: File
    site: File | None = None
    files: Annotated[list[File], Meta(description="Those that the two include.")] = []


class Exported(Struct, frozen=True):
    files: dict[str, str]
    notes: list[str]  # what Hadoop cannot say


@api.route("POST", "/queue-file/import", takes_forms=True)
def import_hadoop_files(body: HadoopUpload) -> Converted:
    """Turn a fair-scheduler.xml and a yarn-site.xml into the text of a queues.yaml. Nothing is saved."""
    files = by_name(body.allocations, body.site, *body.files)
    source = QueueSource(name=body.allocations.name, site=body.site.name if body.site else None, files=files)
    return ask(workspace().store, ConvertToYaml(source))


@api.route("POST", "/queue-file/export")
def export_hadoop_files(body: Draft) -> Exported:
    """Turn the text of a queue file into a fair-scheduler.xml and a yarn-site.xml."""
    written = write_hadoop(load_draft(body.text).config)
    files = {"fair-scheduler.xml": written.allocations.decode(), SITE_NAME: written.site.decode()}
    return Exported(files, list(written.losses))
