"""Files that people bring by mistake, or in hope, named for what they are."""

import re
from typing import Final

from yarnsim.model.errors import Location, UnreadableError

_NODES: Final = "which has nodes but no jobs: pass it with --cluster"

# Patterns for the start of a file.
_FOREIGN_QUEUES: Final = {
    rb"<name>\s*yarn\.scheduler\.capacity\.root\.": (
        "a capacity-scheduler.xml, and yarnsim plays only the FairScheduler; in a queues.yaml, capacities are weights"
    ),
    rb"(?m)^(?:partitions:|[ \t]+queues\.yaml: *\|)": (
        "a YuniKorn queue file, which yarnsim does not read; in a queues.yaml, `guaranteed` is `min`"
    ),
}
_OTHERS: Final = {
    rb"\APK\x03\x04": "a workbook or a zip archive: save the sheet as CSV, or unpack the archive",
    rb"\A\xd0\xcf\x11\xe0": "an Excel workbook: save the sheet as CSV",
    rb"(?s)\A.{257}ustar": "a tar archive: unpack it first",
    rb"\A(?:LZ4Block|\x82SNAPPY|ZV[\0\1]|\x04\x22\x4d\x18)": (
        "compressed with LZ4, Snappy or LZF; yarnsim reads gzip, bzip2, xz and zstd (spark.eventLog.compression.codec)"
    ),
    rb"\A\s*(?:<\?xml[^>]*>\s*)?<(?:apps|nodes)\b": "the ResourceManager's XML: `yarnsim import` asks it for JSON",
    rb'\A\s*\{\s*"scheduler"\s*:\s*\{\s*"schedulerInfo"': (
        "the ResourceManager's view of its queues, with no weights and no jobs: use fair-scheduler.xml for the queues,"
        " and /ws/v1/cluster/apps for the jobs"
    ),
    rb'\A\s*\{\s*"clusterMetrics"': "the ResourceManager's metrics, with no jobs: /ws/v1/cluster/apps has those",
    rb'\A\s*\{\s*"nodes?"\s*:\s*\{': f"the ResourceManager's list of nodes, {_NODES}",
    rb'\A\s*\{\s*(?:"rack"\s*:\s*"[^"]*"\s*,\s*)?"nodes"\s*:\s*\[': f"an SLS nodes file, {_NODES}",
    rb"(?m)^m_[0-9]+,[0-9]+,[^\n]*,USING\s*$": f"Alibaba's machine_meta table, {_NODES}",
    rb"(?m)^-?[0-9]+,-?[0-9]+,[0-9]+,[0-9]+,[0-9]+,(?:Terminated|Waiting|Running|Failed),": (
        "the batch_task table of Alibaba's 2017 trace, which has no DAGs; yarnsim reads that of 2018"
    ),
    rb"\AAvro-(?:Json|Binary)": "a MapReduce job's history: Hadoop's Rumen (TraceBuilder) makes a trace of such files",
}


def refuse_foreign_queues(head: bytes, name: str) -> None:
    _refuse(_FOREIGN_QUEUES, head, name)


def refuse_stranger(head: bytes, name: str) -> None:
    _refuse(_FOREIGN_QUEUES | _OTHERS, head, name)


def _refuse(strangers: dict[bytes, str], head: bytes, name: str) -> None:
    for pattern, what in strangers.items():
        if re.search(pattern, head):
            raise UnreadableError(f"this is {what}", Location(name))
