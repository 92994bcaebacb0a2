"""yarnsim convert"""

from pathlib import Path

import click

from yarnsim.analysis.playing import log
from yarnsim.cli.tables import printable
from yarnsim.formats.config import load_config
from yarnsim.formats.source import LocalFiles
from yarnsim.formats.writing import write_whole
from yarnsim.model.errors import InputError, Location
from yarnsim.model.queues import Config


@click.command()
@click.argument("source", metavar="IN")
@click.argument("target", metavar="OUT")
@click.option("--site", metavar="FILE", help="A yarn-site.xml, which overrides the settings of IN.")
@click.option("--force", is_flag=True, help="Replace a yarn-site.xml beside OUT, whatever it holds.")
def convert(source: str, target: str, site: str | None, force: bool) -> None:
    """Convert between queues.yaml and Hadoop's two files.

    OUT ends in .yaml or .xml. Beside an XML file goes a yarn-site.xml with the scheduler's settings.
    Whatever the new format cannot say is named.
    """
    out = Path(target)
    if out.suffix.lower() not in (".yaml", ".yml", ".xml"):
        raise InputError("the name must end in .yaml or .xml, which chooses the format", Location(target))
    loaded = load_config(source, LocalFiles(), site)
    _refuse_to_replace(out, source, site)
    for note in loaded.notes:
        _warn(str(note))
    unused = Path(source).with_name("yarn-site.xml")
    if site is None and source.lower().endswith(".xml") and unused.is_file():
        _warn(f"the scheduler's settings are Hadoop's defaults: add --site {unused} for those in that file")
    if out.suffix.lower() == ".xml":
        _to_hadoop(loaded.config, out, source, force)
    else:
        _to_yaml(loaded.config, out)


def _to_yaml(config: Config, out: Path) -> None:
    from yarnsim.formats.queues_writer import losses_in_yaml, write_queues

    for loss in losses_in_yaml(config):
        _warn(loss)
    _write(out, write_queues(config).encode())


def _to_hadoop(config: Config, out: Path, source: str, force: bool) -> None:
    from yarnsim.formats.hadoop.writer import SITE_NAME, write_hadoop

    site = out.with_name(SITE_NAME)
    if out.name.lower() == SITE_NAME:
        raise InputError("OUT names the allocation file, such as fair-scheduler.xml", Location(str(out)))
    _refuse_to_replace(site, source)
    files = write_hadoop(config, allocations_name=out.name)
    may_write_site = force or not site.exists()
    if not may_write_site:
        present = _config_in(site)
        # A file that comes out the same when it is written again holds nothing of anyone else's.
        may_write_site = present is not None and write_hadoop(present, (), out.name).site == site.read_bytes()
        if not may_write_site and (present is None or present.scheduler != config.scheduler):
            cause = f"it has other settings, and was not written for {out.name}; choose another folder, or add --force"
            raise InputError(cause, Location(str(site)))
    for loss in files.losses:
        _warn(loss)
    _write(out, files.allocations)
    if may_write_site:
        _write(site, files.site)
    else:
        click.echo(printable(f"Kept {site}, which has these settings already"))


def _config_in(site: Path) -> Config | None:
    try:
        return load_config(None, LocalFiles(), str(site)).config
    except InputError:
        return None


def _refuse_to_replace(out: Path, *inputs: str | None) -> None:
    if out.exists() and any(out.samefile(name) for name in inputs if name is not None):
        raise InputError("this is an input, and would be lost; choose another name", Location(str(out)))


def _write(path: Path, content: bytes) -> None:
    write_whole(str(path), content)
    click.echo(printable(f"Wrote {path}"))


def _warn(message: str) -> None:
    log.warning("%s", message)
