"""A ResourceManager's answers, checked, as the files that a run takes."""

from io import BytesIO
from typing import Final

from msgspec import Struct

from yarnsim.formats.config import load_config
from yarnsim.formats.contents import Input
from yarnsim.formats.hadoop.properties import Properties
from yarnsim.formats.hadoop.writer import SITE_NAME, write_hadoop
from yarnsim.formats.resource_manager import APPS, CONF, NODES, ResourceManager
from yarnsim.formats.source import Uploaded
from yarnsim.formats.traces import nodes, rm_apps
from yarnsim.formats.traces.collecting import Collector
from yarnsim.model.errors import InputError, Location

APPS_NAME: Final = "apps.json"
NODES_NAME: Final = "nodes.json"
FILE_NAMES: Final = (APPS_NAME, NODES_NAME, SITE_NAME)

_MOST_REMEMBERED: Final = "yarn.resourcemanager.max-completed-applications"


class Imported(Struct, kw_only=True):
    """Times are milliseconds since 1970."""

    files: dict[str, bytes]
    apps: int
    finished: int
    nodes: int
    first_submission: int
    last_seen: int
    whole_since: int | None  # apps that ended earlier may have been forgotten
    warnings: list[str]


def import_cluster(manager: ResourceManager) -> Imported:
    files = {APPS_NAME: manager.get(APPS), NODES_NAME: manager.get(NODES)}
    with Collector(_source(manager.base + APPS, files[APPS_NAME])) as found:
        apps = [app for _, app in rm_apps.latest_apps(found).values()]
    if not apps:
        cause = (
            "it lists no apps: it forgets them when it restarts without recovery, and may hide other users' (--user)"
        )
        raise InputError(cause, Location(manager.base + APPS))
    cluster, notes = nodes.read_nodes(_source(manager.base + NODES, files[NODES_NAME]), files[NODES_NAME], None)
    warnings = [note.message for note in notes]
    remembered = None
    try:
        files[SITE_NAME], remembered = _settings(manager, warnings)
    except InputError as error:
        warnings.append(f"the settings are not imported, so pass your own yarn-site.xml with --site: {error}")
    ends = [app.finished_time for app in apps if app.finished_time]
    return Imported(
        files=files,
        apps=len(apps),
        finished=len(ends),
        nodes=sum(group.count for group in cluster),
        first_submission=min(app.started_time for app in apps),
        last_seen=max(app.last_seen for app in apps),
        whole_since=min(ends) if ends and len(ends) >= (remembered or 0) else None,
        warnings=warnings,
    )


def _source(name: str, content: bytes) -> Input:
    return Input(name=name, stream=BytesIO(content), seed=0, assume={})


def _settings(manager: ResourceManager, warnings: list[str]) -> tuple[bytes, int | None]:
    """Only the scheduler's settings are kept, as the rest can hold passwords. And how many ended apps it remembers."""
    answer = Uploaded({"conf": manager.get(CONF)})
    loaded = load_config(None, answer, "conf")
    warnings += [note.message for note in loaded.notes]
    properties = Properties(answer)
    properties.load("conf")
    most = properties.get(_MOST_REMEMBERED) or ""
    return write_hadoop(loaded.config).site, int(most) if most.isdecimal() else None
