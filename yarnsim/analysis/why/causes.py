"""The causes of waiting by name, and an app's time under each."""

from collections import Counter
from typing import Final

from yarnsim.analysis.why.answers import CauseTotal
from yarnsim.model.explanations import Cause, Wait

_NAMES: Final[dict[Cause, str]] = {
    "dependencies": "its own start-up, delays and inputs",
    "user_apps": "the limit on running apps of the user {}",
    "queue_apps": "the limit on running apps of {}",
    "am_share": "the AM share of {}",
    "queue_max": "the maximum of {}",
    "no_host": "no node that could host its stage {}",
    "node_size": "no node with enough {} even when empty",
    "no_room": "no node with enough free {}",
    "reserved": "nodes reserved for other apps",
    "locality": "holding out for a better node",
    "turn": "its turn at a heartbeat",
}


def cause_name(cause: Cause, subject: str) -> str:
    return f"the dataset {subject}" if cause == "dependencies" and subject else _NAMES[cause].format(subject)


def totals(waits: list[Wait], started: int | None) -> list[CauseTotal]:
    whole: Counter[tuple[Cause, str]] = Counter()
    early: Counter[tuple[Cause, str]] = Counter()
    for wait in waits:
        whole[wait.cause, wait.subject] += wait.end - wait.start
        early[wait.cause, wait.subject] += max(min(wait.end, wait.end if started is None else started) - wait.start, 0)
    return [
        CauseTotal(cause=key[0], subject=key[1], text=cause_name(*key), ms=time, before_start_ms=early[key])
        for key, time in whole.most_common()
    ]
