"""yarnsim import"""

import shlex
from pathlib import Path

import click

from yarnsim.analysis.playing import log
from yarnsim.analysis.rough import rough_duration
from yarnsim.cli.options import duration
from yarnsim.cli.tables import printable
from yarnsim.model.errors import InputError, Location
lazy from yarnsim.formats.importing import FILE_NAMES, import_cluster
lazy from yarnsim.formats.resource_manager import ResourceManager
lazy from yarnsim.formats.traces.times import format_moment
lazy from yarnsim.formats.writing import output_folder, write_together


@click.command("import")
@click.argument("url")
@click.option("-o", "--out", "folder", metavar="DIR", required=True, help="Where the files go.")
@click.option("--user", metavar="NAME", help="Whom to ask as, under Hadoop's simple authentication.")
@click.option("--timeout", default="60s", show_default=True, metavar="TIME", callback=duration, help="For each answer.")
@click.option("--force", is_flag=True, help="Replace the files of an earlier import.")
def import_(url: str, folder: str, user: str | None, timeout: int, force: bool) -> None:
    """Take apps, nodes and settings from a live ResourceManager.

    URL is its web address, as in http://rm.example.com:8088. It is only read from.
    """
    paths = {name: Path(folder, name) for name in FILE_NAMES}
    for path in paths.values():
        if path.exists() and not force:
            raise InputError("it would be lost; choose another folder, or add --force", Location(str(path)))
    imported = import_cluster(ResourceManager(url, timeout / 1000, user))
    with output_folder(folder):
        write_together({str(paths[name]): content for name, content in imported.files.items()})
    for warning in imported.warnings:
        log.warning("%s", printable(warning))

    first, last = imported.first_submission, imported.last_seen
    click.echo(printable(f"Wrote {', '.join(imported.files)} in {folder}"))
    click.echo(f"Nodes: {imported.nodes:,} running. Apps: {imported.apps:,}, of which {imported.finished:,} ended.")
    click.echo(
        f"The apps cover {format_moment(first)} to {format_moment(last)} ({rough_duration((last - first) / 1000)})."
    )
    if imported.whole_since is not None:
        since = format_moment(imported.whole_since)
        click.echo(f"Apps that ended before {since} may have been forgotten: add --window '{since}..' to start there.")
    options = zip(("", "--cluster ", "--site "), imported.files, strict=False)
    files = " ".join(option + shlex.quote(str(paths[name])) for option, name in options)
    click.echo("It does not serve its queue file. With that at hand:")
    click.echo(printable(f"  yarnsim run {files} --queues fair-scheduler.xml"))
