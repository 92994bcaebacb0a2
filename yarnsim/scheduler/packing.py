"""The tradeoff: below 1, a queue gives the node to the fittest child on a shortlist. Nothing here changes state."""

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
from yarnsim.scheduler.requests import NODE_LOCAL
from yarnsim.scheduler.sizes import GRANT_BITS
from yarnsim.scheduler.state import Scheduler

NO_FIT: Final = -1e300
_BILLION: Final = 1_000_000_000


def fittest(scheduler: Scheduler, queue: Queue, node: Node, offer: i64) -> Contender | None:
    """The best child on the shortlist, which leaves out the needy. None if nothing on it fits."""
    packer = scheduler.packer
    if queue.searched_in != packer.search:
        queue.searched_in = packer.search
        _search_shortlist(scheduler, queue, node, offer & GRANT_BITS)
    return queue.fittest


def fitness_of(scheduler: Scheduler, item: Contender, node: Node, offer: i64) -> float:
    """The fitness of the request that the app or queue would be granted on this node, or NO_FIT."""
    if item.mask & offer == 0:
        return NO_FIT
    if isinstance(item, App):
        return _fitness_of_app(scheduler, item, node)
    assert isinstance(item, Queue)
    offer &= item.room
    packs = item.tradeoff < 1.0
    item.lineup.settle()
    for child in item.lineup.members:
        if packs and child.tier != NEEDY:
            packs = False
            if fittest(scheduler, item, node, offer) is not None:
                return item.fitness
        fitness = fitness_of(scheduler, child, node, offer)
        if fitness != NO_FIT:
            return fitness
    return NO_FIT


def rank_length(candidates: i64, tradeoff: float) -> i64:
    """ceil(n x (1 - tradeoff)), in integers: in floating point, 10 at 0.7 would give 4."""
    rest: i64 = _BILLION - round(tradeoff * _BILLION)
    return max((candidates * rest + _BILLION - 1) // _BILLION, 1)


def _search_shortlist(scheduler: Scheduler, queue: Queue, node: Node, offer: i64) -> None:
    packer, policy, members = scheduler.packer, queue.lineup.policy, queue.lineup.members
    queue.fittest = None
    queue.fitness = NO_FIT
    first: i64 = 0
    while first < len(members) and members[first].tier == NEEDY:
        first += 1
    end, places = len(members), packer.lookahead if policy.has_shares else i64(1)
    if packer.by_rank:
        places = rank_length(end - first, queue.tradeoff)
        end = min(first + places, end)

    hopeful = queue.inner_mask & offer  # the sizes that could still beat the best so far
    band = math.inf
    for position in range(first, end):
        child = members[position]
        if child.mask & offer == 0:
            continue
        if policy.weighted_share(child) * queue.tradeoff > band:
            return
        if child.mask & hopeful == 0:
            if not packer.by_rank and not _has_fit(scheduler, child, node, offer):
                continue
        else:
            fitness = fitness_of(scheduler, child, node, offer)
            if fitness == NO_FIT:
                continue
            if queue.fittest is None and not packer.by_rank:
                band = policy.weighted_share(child)
            if fitness > queue.fitness:
                queue.fittest = child
                queue.fitness = fitness
                hopeful = _fitter_than(scheduler, node, fitness, hopeful)
        places -= 1
        if places == 0 or hopeful == 0:
            return


def _has_fit(scheduler: Scheduler, item: Contender, node: Node, offer: i64) -> bool:
    if isinstance(item, App):
        return _fitness_of_app(scheduler, item, node) != NO_FIT
    assert isinstance(item, Queue)
    offer &= item.room
    for child in item.lineup.members:
        if child.mask & offer != 0 and _has_fit(scheduler, child, node, offer):
            return True
    return False


def _fitness_of_app(scheduler: Scheduler, app: App, node: Node) -> float:
    if not app.competes():
        return NO_FIT
    request, near = choose_request(scheduler, app, node, False)
    if request is None:
        return NO_FIT
    _score_sizes(scheduler, node)
    fitness = size_at(request, node, near).fitness
    if fitness == NO_FIT:
        return NO_FIT
    if request.has_rows and near != NODE_LOCAL:
        fitness *= scheduler.packer.remote_factor
    return scheduler.packer.fitness.of_app(fitness, app, scheduler.capacity_as_floats)


def _score_sizes(scheduler: Scheduler, node: Node) -> None:
    packer = scheduler.packer
    if packer.scored_in != packer.search:
        packer.scored_in = packer.search
        for size in scheduler.sizes.all:
            size.fitness = packer.fitness.of_size(size.amounts, node) if fits(size.amounts, node.free) else NO_FIT


def _fitter_than(scheduler: Scheduler, node: Node, fitness: float, bits: i64) -> i64:
    """Those of the bits under which some size scores higher."""
    if scheduler.packer.fitness.depends_on_app or not scheduler.sizes.prunes:
        return bits
    fitter: i64 = 0
    for size in scheduler.sizes.all:
        if size.fitness > fitness:
            fitter |= size.grant_bit
    return bits & fitter
