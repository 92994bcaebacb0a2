"""yarnsim convert"""

import re
from codecs import BOM_UTF8
from pathlib import Path

import click

from yarnsim.analysis.playing import collector_paused, log
from yarnsim.cli.options import run_options
from yarnsim.cli.tables import printable
from yarnsim.formats.config import is_xml, load_config
from yarnsim.formats.loading import load_workload
from yarnsim.formats.readers import HEAD_BYTES, recognise
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.source import LocalFiles
from yarnsim.formats.writing import refuse_to_replace, write_together
from yarnsim.model.errors import InputError, Location
from yarnsim.model.limits import MAX_YAML_BYTES
from yarnsim.model.queues import Config
lazy from yarnsim.formats.hadoop.writer import SITE_NAME, write_hadoop
lazy from yarnsim.formats.queues_writer import losses_in_yaml, write_queues
lazy from yarnsim.formats.workload_writer import write_workload


@click.command()
@click.argument("source", metavar="IN")
@click.argument("target", metavar="OUT")
@run_options
@click.option("--force", is_flag=True, help="Replace a yarn-site.xml beside OUT, whatever it holds.")
def convert(source: str, target: str, options: RunOptions, force: bool) -> None:
    """Convert a queue file, or make a workload of a trace.

    For a queue file, OUT ends in .yaml or .xml. Beside an XML file goes a yarn-site.xml with the scheduler's
    settings. Whatever the new format cannot say is named.

    For a trace or a workload, OUT ends in .yaml or, if it is large, in .jsonl. It then holds what the options
    make of the jobs, the cluster and the queues.
    """
    files = LocalFiles()  # the same one throughout, as IN may be a pipe
    if options.form is not None or _holds_jobs(source, files):
        _convert_jobs(source, target, files, options)
    elif options != RunOptions(site=options.site):
        raise InputError("this is a queue file, for which only --site and --force mean anything", Location(source))
    else:
        _convert_queues(source, target, files, options.site, force)


def _holds_jobs(source: str, files: LocalFiles) -> bool:
    with files.open(source) as stream:
        head = stream.read(HEAD_BYTES).removeprefix(BOM_UTF8)
        if is_xml(head):
            return b"<adag" in head
        if not source.lower().endswith((".yaml", ".yml")) and recognise(head, source) != "yaml":
            return True
        text = head + stream.read(MAX_YAML_BYTES)
    return (
        re.search(rb"""(?m)(?:^|^\{\s*)(?:jobs|generators|steps) *:|"(?:jobs|generators)" *: *\[|^- """, text)
        is not None
    )


def _convert_jobs(source: str, target: str, files: LocalFiles, options: RunOptions) -> None:
    if not target.lower().endswith((".yaml", ".yml", ".jsonl")):
        raise InputError("the name of a workload must end in .yaml or .jsonl", Location(target))
    refuse_to_replace(Path(target), source, options.queues, options.site, options.cluster, options.groups)
    with collector_paused():
        loaded = load_workload(source, files, options)
        for note in loaded.notes:
            _warn(str(note))
        write_workload(loaded, target)
    jobs = loaded.workload.jobs
    tasks = sum(stage.count for job in jobs for stage in job.stages)
    for assumption in loaded.assumptions:
        click.echo(printable(f"Assumed: {assumption}"))
    click.echo(printable(f"Wrote {target}: {len(jobs):,} jobs, {tasks:,} tasks"))


def _convert_queues(source: str, target: str, files: LocalFiles, site: str | None, force: bool) -> None:
    out = Path(target)
    if out.suffix.lower() not in (".yaml", ".yml", ".xml"):
        raise InputError("the name must end in .yaml or .xml, which chooses the format", Location(target))
    loaded = load_config(source, files, site)
    refuse_to_replace(out, source, site)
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
    for loss in losses_in_yaml(config):
        _warn(loss)
    _write({out: write_queues(config).encode()})


def _to_hadoop(config: Config, out: Path, source: str, force: bool) -> None:
    site = out.with_name(SITE_NAME)
    if out.name.lower() == SITE_NAME:
        raise InputError("OUT names the allocation file, such as fair-scheduler.xml", Location(str(out)))
    refuse_to_replace(site, source)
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
    if may_write_site:
        _write({out: files.allocations, site: files.site})
    else:
        _write({out: files.allocations})
        click.echo(printable(f"Kept {site}, which has these settings already"))


def _config_in(site: Path) -> Config | None:
    try:
        return load_config(None, LocalFiles(), str(site)).config
    except InputError:
        return None


def _write(files: dict[Path, bytes]) -> None:
    write_together({str(path): content for path, content in files.items()})
    for path in files:
        click.echo(printable(f"Wrote {path}"))


def _warn(message: str) -> None:
    log.warning("%s", message)
