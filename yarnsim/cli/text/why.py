"""The answers of `why`, for people."""

from typing import Final

import click

from yarnsim.analysis.phrases import counted, lapse, listed, percent, size
from yarnsim.analysis.why.answers import AppAnswer
from yarnsim.analysis.why.asking import Answer
from yarnsim.analysis.why.cluster import ClusterAnswer
from yarnsim.analysis.why.heartbeat import Candidate, HeartbeatAnswer, Search
from yarnsim.cli.tables import printable, table
from yarnsim.cli.text.layout import Section, joined, titled
from yarnsim.formats.units import format_duration

_KILLS_SHOWN: Final = 5
_ROUNDINGS_SHOWN: Final = 6


def answer_text(answer: Answer) -> str:
    if isinstance(answer, AppAnswer):
        sections = _app(answer)
    else:
        sections = _heartbeat(answer) if isinstance(answer, HeartbeatAnswer) else _cluster(answer)
    return joined([*sections, titled("Assumed", answer.assumptions)])


def _app(answer: AppAnswer) -> list[Section]:
    chain = []
    for link in answer.chain:
        chain += [link.text] if link.setting is None else [link.text, f"    -> {link.setting}"]
    conditions = [f"{'yes' if each.passed else 'NO ':<5}{each.text}" for each in answer.preemption]
    return [
        [printable(answer.headline)],
        titled(f"At {format_duration(answer.at)}", chain),
        titled("Preemption needs all of these", conditions),
        titled("Spared by preemption", answer.spared),
        _causes(answer),
        titled("Preempted", _kills(answer)),
        titled("Replayed with a change", [each.text for each in answer.proposals]),
    ]


def _causes(answer: AppAnswer) -> Section:
    rows = [(each.text, each.ms, each.before_start_ms) for each in answer.causes]
    if not rows:
        return []
    rows += [("in all", answer.waiting_ms, sum(early for _, _, early in rows))] * (len(rows) > 1)
    cells = [[f"  {text}", lapse(time), percent(time / answer.waiting_ms), lapse(early)] for text, time, early in rows]
    lines = table([("Waiting, by cause", "Time", "Part", "Before its first container")], cells)
    if counts := list(answer.containers_by_node.values()):
        spread = f"{counted(sum(counts), 'container')} on {counted(len(counts), 'node')}"
        lines.append(f"It was granted {spread}, at most {max(counts):,} on one.")
    return lines


def _kills(answer: AppAnswer) -> list[str]:
    lines = []
    for is_own, title in ((True, "It lost"), (False, "For it, others lost")):
        kills = [kill for kill in answer.kills if (kill.app == answer.app) == is_own]
        if kills:
            masters = sum(kill.is_master for kill in kills)
            lines.append(f"{title} {counted(masters, 'AM')} and {counted(len(kills) - masters, 'task')}.")
            shown = sorted(kills, key=lambda kill: not kill.is_master)[:_KILLS_SHOWN]
            lines += [f"  {kill.text}" for kill in shown]
    return lines


def _heartbeat(answer: HeartbeatAnswer) -> list[Section]:
    return [list(map(printable, (answer.headline, *answer.notes))), *map(_search, answer.searches)]


def _search(search: Search) -> Section:
    lines = [click.style(printable(f"With {size(search.free)} free: {search.text}"), bold=True)]
    if search.candidates:
        rows = table([("  In policy order", "Share", "Fitness")], [_candidate(each) for each in search.candidates])
        verdicts = [printable(f"{each.verdict.replace('_', ' ')}: {each.text}") for each in search.candidates]
        lines += [f"{row}  {verdict}" for row, verdict in zip(rows, ["Verdict", *verdicts], strict=True)]
    return lines + [f"  and {search.omitted:,} more, further back"] * (search.omitted > 0)


def _candidate(candidate: Candidate) -> list[str]:
    share = "needy" if candidate.needy else "-" if candidate.share is None else f"{candidate.share:.4g}"
    fitness = "-" if candidate.fitness is None else f"{candidate.fitness:.4g}"
    return ["  " * (candidate.depth + 1) + candidate.name, share, fitness]


def _cluster(answer: ClusterAnswer) -> list[Section]:
    kinds = list(answer.utilization)
    sections = [[printable(answer.headline)]]
    for title, entries in (
        ("Idle while work was pending", answer.idle),
        ("In use, but only through rounding", answer.rounding[:_ROUNDINGS_SHOWN]),
    ):
        rows = [[f"  {each.text}", *(percent(each.part[kind]) for kind in kinds)] for each in entries]
        sections.append(table([(title, *kinds)], rows) if rows else [])
    closing = [f"These are parts of capacity × time, estimated from {counted(answer.samples, 'instant')}."]
    if answer.worst_apps:
        closing.append(printable(f"Worst off: {listed(answer.worst_apps, 5)}. Ask about one with --app."))
    return [*sections, closing]
