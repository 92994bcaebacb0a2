"""The tradeoff: below 1, a queue gives the node to the fittest child on a shortlist. Nothing here changes a decision.

A queue's fitness is that of the request which it would grant, so one search covers the whole subtree. It keeps a bar,
the best fitness so far, and of a child that wants no size that could clear the bar it asks only whether anything fits.
"""

import math
from typing import Final

from mypy_extensions import i64

from yarnsim.scheduler.amounts import fits
from yarnsim.scheduler.choice import choose_request
from yarnsim.scheduler.contender import Contender
from yarnsim.scheduler.entities import App, Node
from yarnsim.scheduler.locality import size_at
from yarnsim.scheduler.policies import NEEDY
from yarnsim.scheduler.queue import Queue
from yarnsim.scheduler.requests import NODE_LOCAL, Request
from yarnsim.scheduler.sizes import GRANT_BITS
from yarnsim.scheduler.state import Scheduler

NO_FIT: Final = -1e300
_BILLION: Final = 1_000_000_000


def fittest(scheduler: Scheduler, queue: Queue, node: Node, offer: i64) -> Contender | None:
    """The best child on the shortlist, which leaves out the needy. None if nothing on it fits."""
    if queue.mask & offer & GRANT_BITS == 0:
        return None
    if queue.searched_in != scheduler.packer.search:
        _lower_bar(scheduler, node, offer)
        queue.fittest = None
        _explore_shortlist(scheduler, queue, node, offer & GRANT_BITS)
    return queue.fittest


def fitness_of(scheduler: Scheduler, item: Contender, node: Node, offer: i64) -> float:
    """The fitness of the request that the app or queue would be granted on this node, or NO_FIT."""
    _lower_bar(scheduler, node, offer)
    _explore(scheduler, item, node, offer & GRANT_BITS)
    return scheduler.packer.bar


def rank_length(candidates: i64, tradeoff: float) -> i64:
    """ceil(n x (1 - tradeoff)), in integers: in floating point, 10 at 0.7 would give 4."""
    rest: i64 = _BILLION - round(tradeoff * _BILLION)
    return max((candidates * rest + _BILLION - 1) // _BILLION, 1)


def _explore(scheduler: Scheduler, item: Contender, node: Node, offer: i64) -> bool:
    """Returns whether the item would take the node, and raises the bar to its fitness if that is higher."""
    if item.mask & offer == 0:
        return False
    if isinstance(item, App):
        if not item.competes():
            return False
        request, near = choose_request(scheduler, item, node, False)
        return request is not None and _explore_request(scheduler, item, request, node, near)
    assert isinstance(item, Queue)
    if item.has_window:
        group = scheduler.windows[item].choose(node, False)
        return group is not None and _explore_request(scheduler, group.app, group.request, node, group.near)
    offer &= item.room
    packs = item.tradeoff < 1.0
    if item.mask & scheduler.packer.hopeful == 0:
        packs = False  # only whether it fits is in question, which no order changes
    else:
        item.lineup.settle()
    wanted: i64 = 0
    for child in item.lineup.members:
        if packs and child.tier != NEEDY:
            packs = False
            if _explore_shortlist(scheduler, item, node, offer):
                return True
        if child.mask & offer != 0 and _explore(scheduler, child, node, offer):
            return True
        wanted |= child.mask
    item.narrow_to(wanted)
    return False


def _explore_shortlist(scheduler: Scheduler, queue: Queue, node: Node, offer: i64) -> bool:
    packer, policy, members = scheduler.packer, queue.lineup.policy, queue.lineup.members
    wanted: i64 = 0
    first: i64 = 0
    while first < len(members) and members[first].tier == NEEDY:
        wanted |= members[first].mask
        first += 1
    end, places = len(members), packer.lookahead if policy.has_shares else i64(1)
    if packer.by_rank:
        places = rank_length(end - first, queue.tradeoff)
        end = min(first + places, end)

    any_fits = False
    band = math.inf
    for position in range(first, end):
        child = members[position]
        if child.mask & offer != 0:
            if any_fits and policy.weighted_share(child) * queue.tradeoff > band:
                return True
            bar = packer.bar
            if _explore(scheduler, child, node, offer):
                if not any_fits and not packer.by_rank:
                    band = policy.weighted_share(child)
                any_fits = True
                if packer.bar > bar:
                    queue.fittest = child
                    queue.searched_in = packer.search
                places -= 1
                if places == 0 or queue.mask & packer.hopeful == 0:
                    return True
        wanted |= child.mask
    if end == len(members):
        queue.narrow_to(wanted)
    return any_fits


def _explore_request(scheduler: Scheduler, app: App, request: Request, node: Node, near: i64) -> bool:
    packer, size = scheduler.packer, size_at(request, node, near)
    if size.fitness == NO_FIT:
        return False
    penalty = packer.remote_penalty if request.has_rows and near != NODE_LOCAL else 0.0
    fitness = packer.fitness.of_request(size, penalty, app, node)
    if fitness > packer.bar:
        _raise_bar(scheduler, fitness)
    return True


def _lower_bar(scheduler: Scheduler, node: Node, offer: i64) -> None:
    packer = scheduler.packer
    packer.bar = NO_FIT
    packer.hopeful = offer & GRANT_BITS
    if packer.scored_in != packer.search:
        packer.scored_in = packer.search
        for size in scheduler.sizes.all:
            size.fitness = packer.fitness.of_size(size.amounts, node) if fits(size.amounts, node.free) else NO_FIT


def _raise_bar(scheduler: Scheduler, fitness: float) -> None:
    packer = scheduler.packer
    packer.bar = fitness
    if scheduler.sizes.prunes and not packer.fitness.depends_on_app:
        fitter: i64 = 0
        for size in scheduler.sizes.all:
            if size.fitness > fitness:
                fitter |= size.grant_bit
        packer.hopeful &= fitter
