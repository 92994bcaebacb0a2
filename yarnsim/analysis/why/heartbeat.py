"""Why one heartbeat went as it did: each candidate in order, with its share, its fitness and the verdict."""

from collections.abc import Callable
from typing import Final, Literal

from msgspec import Struct

from yarnsim.analysis.phrases import amount, counted, listed, size
from yarnsim.analysis.playing import collector_paused
from yarnsim.analysis.wording import describe_blocked
from yarnsim.formats.units import format_duration
from yarnsim.model.errors import InputError, did_you_mean
from yarnsim.model.explanations import HeartbeatFacts, SearchFacts, Standing
from yarnsim.model.scenario import Scenario
from yarnsim.model.steps import AddNode, Heartbeat
from yarnsim.simulation.explaining.candidates import HeartbeatRecorder
from yarnsim.simulation.player import Player

# `outpacked`: another fills the node better. `off_shortlist`: it would fill it better, but holds too much already.
Verdict = Literal["chosen", "reserves", "blocked", "outpacked", "off_shortlist", "later"]

_SIBLINGS_SHOWN: Final = 12  # beside the winner
_MOST_SHOWN: Final = 60  # of a larger tree, only the queues on the way to the winner are opened


class Candidate(Struct, frozen=True, kw_only=True):
    name: str
    is_app: bool
    depth: int
    share: float | None  # usage ÷ weight, as a part of the cluster; None under fifo, if needy or without weight
    needy: bool  # below its minimum, and so ahead of the others
    fitness: float | None  # None: it has nothing that fits
    verdict: Verdict
    text: str


class Search(Struct, frozen=True, kw_only=True):
    """The walk down the tree for one container."""

    free: dict[str, int]
    text: str
    candidates: list[Candidate]  # in policy order, depth first
    omitted: int


class HeartbeatAnswer(Struct, frozen=True, kw_only=True):
    t: int
    node: str
    capacity: dict[str, int]
    free: dict[str, int]
    headline: str
    notes: list[str]
    searches: list[Search]
    assumptions: tuple[str, ...] = ()


def explain_heartbeat(scenario: Scenario, at: int = 0, node: str | None = None) -> HeartbeatAnswer:
    """The first heartbeat at or after `at`, of this node or of any."""
    nodes = [step.node for step in scenario.steps if type(step) is AddNode]
    if node is not None and node not in nodes:
        raise InputError(f"there is no node named {node!r}{did_you_mean(node, nodes)}")
    player = Player(scenario)
    with collector_paused():
        if at > 0:
            player.play_until(at - 1)
        recorder = HeartbeatRecorder(player.simulation, node, 1)
        until, stride = at, scenario.config.scheduler.heartbeat_interval
        while not (recorder.heartbeats or player.done):
            player.play_until(until)
            until, stride = until + stride, 2 * stride
    if not recorder.heartbeats:
        whose = "there is no heartbeat" if node is None else f"{node} has no heartbeat"
        raise InputError(f"{whose} from {format_duration(at)} on; the run ends at {format_duration(player.now)}")
    return _answer(recorder.heartbeats[0])


def explain_heartbeat_step(scenario: Scenario, position: int) -> HeartbeatAnswer:
    """The `heartbeat` step at this position among the scenario's steps."""
    if not (0 <= position < len(scenario.steps) and type(scenario.steps[position]) is Heartbeat):
        raise InputError(f"step {position + 1} is not a heartbeat")
    player = Player(scenario)
    while player.position < position:
        player.play_step()
    return explain_heartbeats_during(player, player.play_step, 1)[0]


def explain_heartbeats_during(player: Player, play: Callable[[], object], most: int = 20) -> list[HeartbeatAnswer]:
    """The first heartbeats that happen while `play` moves the player on. No node's next one is skipped."""
    recorder = HeartbeatRecorder(player.simulation, None, most)
    try:
        play()
    finally:
        recorder.stop()
    return [_answer(facts) for facts in recorder.heartbeats]


def _answer(facts: HeartbeatFacts) -> HeartbeatAnswer:
    served = facts.direct + facts.winners + facts.backfilled
    searches = [_search(search, name, False) for search, name in zip(facts.searches, facts.winners, strict=False)]
    notes = _notes(facts)
    if len(facts.searches) < len(facts.winners):
        notes.append(f"Only the first {len(searches)} of its {len(facts.winners):,} searches are shown.")
    reserves = False
    for last in facts.searches[len(facts.winners) :]:
        reserves = facts.holder_after is not None
        if reserves or not facts.winners:
            searches.append(_search(last, facts.holder_after, reserves))
        elif any(standing.fitness is not None for standing in last.standings if standing.depth == 0):
            notes.append(f"More would fit in the {size(last.free)} left, but containers_per_heartbeat ends it here.")
        else:
            notes.append(f"Nobody can use the rest: {size(last.free)}.")
    deeds = [f"gave {counted(len(served), 'container')} to {listed(list(dict.fromkeys(served)))}"] * bool(served)
    deeds += [f"was reserved for {facts.holder_after}"] * reserves
    headline = f"At {format_duration(facts.t)}, {facts.node} had {size(facts.free)} free"
    return HeartbeatAnswer(
        t=facts.t,
        node=facts.node,
        capacity=facts.capacity,
        free=facts.free,
        headline=f"{headline} and {', then '.join(deeds) or 'gave out nothing'}.",
        notes=notes,
        searches=searches,
    )


def _notes(facts: HeartbeatFacts) -> list[str]:
    notes = []
    if facts.claimants:
        notes.append(f"Containers here were marked for {listed(facts.claimants)}, who go before every queue.")
    if facts.held_for is not None and facts.held_size is not None:
        if facts.searches:
            fate = "That no longer held, so it was given up."
        elif facts.held_for in facts.direct:
            fate = "That fitted now. No queue is searched at such a heartbeat."
        elif facts.backfilled:
            fate = "Until that fits, backfill gives the space to containers that will not delay it."
        else:
            fate = "That does not fit yet, and nobody else is served."
        notes.append(f"The node was reserved for {facts.held_for}, for {size(facts.held_size)}. {fate}")
    return notes


def _search(search: SearchFacts, winner: str | None, reserves: bool) -> Search:
    path = _path_to(search.standings, winner)
    candidates: list[Candidate] = []
    above: list[Standing] = []
    seen: list[int] = []  # at each level, how many siblings so far
    is_pruned = bool(path) and len(search.standings) > _MOST_SHOWN
    for standing in search.standings:
        del above[standing.depth :]
        seen[standing.depth :] = [sum(seen[standing.depth : standing.depth + 1]) + 1]
        # The sibling that was taken instead, if its parent was.
        on_way = len(path) > len(above) and all(one is other for one, other in zip(above, path, strict=False))
        rival = path[standing.depth] if on_way else None
        above.append(standing)
        is_far_back = (seen[-1] if on_way else max(seen)) > _SIBLINGS_SHOWN or len(candidates) >= _MOST_SHOWN
        if standing is not rival and (is_far_back or (is_pruned and not on_way)):
            continue
        verdict, text = _won(standing, reserves) if standing is rival else _lost(standing, rival)
        facts = {field: getattr(standing, field) for field in ("name", "is_app", "depth", "share", "needy", "fitness")}
        candidates.append(Candidate(**facts, verdict=verdict, text=text))
    if not path:
        text = "Nobody can use it." if candidates else "Nobody asks for anything."
    else:
        text = f"{winner} {'reserves the node for' if reserves else 'gets'} {size(path[-1].size or {})}."
    return Search(free=search.free, text=text, candidates=candidates, omitted=len(search.standings) - len(candidates))


def _path_to(standings: list[Standing], app: str | None) -> list[Standing]:
    path: list[Standing] = []
    for standing in standings:
        path[standing.depth :] = [standing]
        if standing.is_app and standing.name == app:
            return path
    return []


def _won(standing: Standing, reserves: bool) -> tuple[Verdict, str]:
    if reserves:
        return (
            "reserves",
            "it is below its share, and its container is large" if standing.is_app else "an app in it does",
        )
    if standing.is_window_pick:
        return "chosen", "its queue's scheduling window picks it"
    if standing.needy:
        return "chosen", "it is below its minimum"
    return "chosen", "the fittest on the shortlist" if standing.packs else "the first in line that can use the node"


def _lost(standing: Standing, rival: Standing | None) -> tuple[Verdict, str]:
    blocked = standing.blocked
    if not standing.is_noticed:
        return "blocked", "its request counts only from the next update"
    if blocked is not None:
        needed, limit = amount(blocked.unit, blocked.needed), amount(blocked.unit, blocked.limit)
        texts = {
            "no_room": f"it needs {needed}, and the node has {limit} free",
            "node_size": f"it needs {needed}, and the node has {limit} in all",
        }
        return "blocked", texts.get(blocked.rule) or describe_blocked(blocked)
    if standing.is_window_pick is False:
        return "blocked", "its queue's scheduling window does not pick it"
    if standing.fitness is None:
        return "blocked", "nobody in it can use the node"
    if rival is None:
        return "later", "its queue was not chosen"
    if not standing.packs or rival.needy or rival.fitness is None:
        return "later", f"{rival.name} is ahead of it"
    if standing.fitness > rival.fitness:
        return "off_shortlist", f"it would fill the node better than {rival.name}, but is too far back in line"
    if standing.fitness == rival.fitness:
        return "later", f"{rival.name} fills the node as well, and is ahead of it"
    return "outpacked", f"{rival.name} fills the node better"
