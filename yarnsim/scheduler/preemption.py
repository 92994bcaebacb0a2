"""Choosing the containers to kill for starved apps, and keeping the freed space for them."""

import math
from typing import final

from librt.vecs import append, vec
from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.scheduler.amounts import MEMORY, Amounts, add, clone, deduct, filled, is_zero
from yarnsim.scheduler.arithmetic import divide, f32, java_order
from yarnsim.scheduler.entities import App, Claim, Container, Node
from yarnsim.scheduler.requests import NodeFilter, Request
from yarnsim.scheduler.sizes import Size
from yarnsim.scheduler.state import Scheduler
from yarnsim.scheduler.victims import VictimSearch


@final
class Need:
    """So many containers of one size, on a node, on a rack, or with no place anywhere."""

    def __init__(self, place: str | None, size: Size, count: i64, only: NodeFilter | None) -> None:
        self.only = only
        self.place = place
        self.size = size
        self.count = count


def choose_victims(scheduler: Scheduler, starved: list[App]) -> list[Container]:
    """Marks the victims and returns them. Each app then pauses, even if none was found for it."""
    victims: list[Container] = []
    search = VictimSearch(scheduler)
    for app in starved:
        starvation = clone(app.fair_starvation)
        add(starvation, app.min_starvation, 1)
        for need in needs_of(scheduler, app, starvation):
            nodes = None if need.place is None else _nodes_at(scheduler, need.place)
            for _ in range(need.count):
                found = search.best(need.size, nodes, need.only)
                if not found:
                    break  # nothing has changed, so another search would end the same way
                _claim(app, found)
                if scheduler.probe is not None:
                    scheduler.probe.victims_marked(app, need.size, need.place, found)
                search.note_marked(found[0].node)
                victims.extend(found)
        app.next_starvation_check = scheduler.now + scheduler.tuning.starvation_pause
    return victims


def drop_lapsed_claims(scheduler: Scheduler, node: Node) -> None:
    kept = vec[Claim]([claim for claim in node.claims if _still_holds(claim.app)])
    if len(kept) < len(node.claims):
        node.claims = kept
        scheduler.changes += 1


def _still_holds(app: App) -> bool:
    return not app.is_stopped and app.is_starved() and (app.lacks_min_share or not is_zero(app.fair_starvation))


def _claim(app: App, victims: list[Container]) -> None:
    node = victims[0].node
    claim = next((each for each in node.claims if each.app is app), None)
    if claim is None:
        claim = Claim(app, filled(len(node.free), 0))
        node.claims = append(node.claims, claim)
        node.stir()
    for victim in victims:
        victim.is_warned = True
        add(victim.app.warned, victim.size.amounts, 1)
        add(claim.amounts, victim.size.amounts, 1)


def needs_of(scheduler: Scheduler, app: App, starvation: Amounts) -> list[Need]:
    """The asks that the starvation covers. Only memory counts, so less than one container preempts nothing."""
    left = clone(starvation)
    needs: list[Need] = []
    for key in sorted(app.request_by_key):
        for need in _distinct_rows(scheduler, app.request_by_key[key]):
            if is_zero(left):
                return needs
            covered = f32(divide(f32(float(left[MEMORY])), f32(float(need.size.amounts[MEMORY]))))
            if covered >= 1.0:
                need.count = min(need.count, math.floor(min(covered, float(UNLIMITED))))
                needs.append(need)
                deduct(left, need.size.amounts, need.count)
    return needs


def _distinct_rows(scheduler: Scheduler, request: Request) -> list[Need]:
    """Nodes, then racks, then anywhere, less those that overlap an earlier row of the same size."""
    rows: list[Need] = []
    racks_of_nodes: set[tuple[Size, str]] = set()
    racks: set[tuple[Size, str]] = set()
    for place in sorted(request.rows, key=_nodes_before_racks):
        row, node = request.rows[place], scheduler.nodes.get(place)
        if node is not None and (row.size, node.rack) not in racks:
            racks_of_nodes.add((row.size, node.rack))
        elif node is None and place in scheduler.racks and (row.size, place) not in racks_of_nodes:
            racks.add((row.size, place))
        else:
            continue
        rows.append(Need(place, row.size, row.count, request.filter))
    if request.count > 0 and all(row.size is not request.size for row in rows):
        rows.append(Need(None, request.size, request.count, request.filter))
    return rows


def _nodes_before_racks(place: str) -> tuple[bool, bytes]:
    return place.startswith("/"), java_order(place)


def _nodes_at(scheduler: Scheduler, place: str) -> list[Node]:
    node = scheduler.nodes.get(place)
    return scheduler.racks[place] if node is None else [node]
