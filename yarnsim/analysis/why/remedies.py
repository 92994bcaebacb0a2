"""Changes of setting that might lift a cause. They are guesses until a replay has tried them."""

from collections.abc import Callable, Iterator
from math import ceil, gcd
from typing import Final

from yarnsim.analysis.in_force import InForce
from yarnsim.analysis.lineage import parent_of
from yarnsim.analysis.why.moment import Moment
from yarnsim.analysis.why.preemption import could_help
from yarnsim.formats.units import format_quota, format_resources
from yarnsim.model.explanations import Cause, Kill
from yarnsim.model.queues import ROOT
from yarnsim.model.settings import DEFAULT_INCREMENT, DEFAULT_MIN_ALLOCATION
from yarnsim.model.values import MEMORY, Quota

Changes = dict[str, str]

_ROOM_FOR: Final = 4  # containers, in a maximum that could hold none: an AM may take only half
_CROWDING: Final = 0.25  # the part of the cluster above which AMs get in their tasks' way
_TIMEOUT: Final = "30s"
_USUAL_UTILIZATION: Final = 0.8
_FINEST_INCREMENT: Final = 128  # MiB


def remedies(moment: Moment) -> Iterator[Changes]:
    """The most promising first."""
    if found := moment.too_small_maximum():
        yield room_for(moment.in_force, found[0].name, moment.situation.size)
        return
    preempting = list(_preemption(moment)) if could_help(moment) and moment.preemption.has_victims else []
    direct = list(_BY_CAUSE[moment.situation.cause](moment))
    yield from (*preempting, *direct) if moment.in_force.settings.preemption else (*direct, *preempting)


def sparing_masters(app: str, kills: list[Kill]) -> list[Changes]:
    lost_one = any(kill.is_master and kill.app == app for kill in kills)
    return [{"scheduler.am_preemption": "false"}] if lost_one else []


def room_for(in_force: InForce, queue: str, size: dict[str, int], field: str = "max") -> Changes:
    limits = getattr(in_force.queues[queue], field)
    times = _ROOM_FOR if field == "max" else 1
    wanted = {kind: max(each, DEFAULT_MIN_ALLOCATION.get(kind, 0)) * times for kind, each in size.items()}
    return _raised(in_force, queue, field, {k: each for k, each in wanted.items() if each > limits.get(k, each)})


def _raised(in_force: InForce, queue: str, field: str, amounts: dict[str, int]) -> Changes:
    """The queue's quota with these amounts in place of the ones it has."""
    quota = in_force.quota(queue, field) or Quota()
    percents = {kind: part for kind, part in quota.percents.items() if kind not in amounts}
    kept = {kind: each for kind, each in quota.amounts.items() if each >= 0}
    return {_name(in_force, queue, field): format_quota(Quota(amounts=kept | amounts, percents=percents))}


def _name(in_force: InForce, queue: str, field: str) -> str:
    """A parent that is made on demand cannot be given a setting of its own."""
    if queue in in_force.specs or in_force.queues[queue].is_leaf:
        return f"{queue}.{field}"
    return in_force.of_queue(queue, field).name


def _user_apps(moment: Moment) -> Iterator[Changes]:
    user = moment.app.user
    yield {f"users.{user}.max_apps": str(sum(app.user == user for app in moment.live_apps))}


def _queue_apps(moment: Moment) -> Iterator[Changes]:
    blocked, in_force = moment.situation.blocked, moment.in_force
    if blocked is not None:
        owner = in_force.queues[blocked.owner]
        everyone = owner.runnable_apps + owner.waiting_apps
        for limit in dict.fromkeys((everyone, min(max(2 * blocked.limit, 1), everyone))):
            yield {_name(in_force, owner.name, "max_apps"): str(limit)}


def _am_share(moment: Moment) -> Iterator[Changes]:
    blocked, leaf, kind = moment.situation.blocked, moment.leaf, moment.unit
    assert blocked is not None
    tenths = ceil(10 * blocked.needed / max(moment.situation.am_base[kind], 1))
    yield {f"{leaf.name}.max_am_share": f"{tenths / 10:g}" if tenths < 10 else "-1"}
    share = moment.terms.max_am_share
    if share is not None and share > 0 and leaf.fair_share[kind]:
        enough = ceil(blocked.needed / share)
        if enough <= min(moment.capacity[kind], leaf.max.get(kind, enough)):
            yield _raised(moment.in_force, leaf.name, "min", {kind: enough})


def _queue_max(moment: Moment) -> Iterator[Changes]:
    blocked, in_force = moment.situation.blocked, moment.in_force
    assert blocked is not None
    owner, size = in_force.queues[blocked.owner], moment.situation.size
    doubled = {kind: max(2 * most, owner.used[kind] + size[kind]) for kind, most in owner.max.items() if size[kind]}
    within = {kind: max(min(most, moment.capacity[kind]), owner.max[kind]) for kind, most in doubled.items()}
    yield _raised(in_force, owner.name, "max", within)


def _no_room(moment: Moment) -> Iterator[Changes]:
    root, kind = moment.root, moment.unit
    crowding = root.am_used[kind] / max(moment.capacity[kind], 1)
    if crowding > _CROWDING and root.runnable_apps > 1:
        fewer = root.runnable_apps * (0.5 if crowding >= 1 else _CROWDING / 2 / crowding)
        yield {f"{ROOT}.max_apps": str(max(int(fewer), 1))}
    yield from _finer_sizes(moment)
    yield from _more_weight(moment)


def _finer_sizes(moment: Moment) -> Iterator[Changes]:
    situation, settings = moment.situation, moment.in_force.settings
    asked, granted = situation.asked.get(MEMORY, 0), situation.size[MEMORY]
    if not 0 < asked < granted:
        return
    least, step = DEFAULT_MIN_ALLOCATION | settings.min_allocation, DEFAULT_INCREMENT | settings.increment
    finer = max(gcd(ceil(asked / _FINEST_INCREMENT) * _FINEST_INCREMENT, step[MEMORY]), _FINEST_INCREMENT)
    changes = {}
    if finer < step[MEMORY]:
        changes["scheduler.increment"] = format_resources(settings.increment | {MEMORY: finer})
    if asked < least[MEMORY]:
        changes["scheduler.min_allocation"] = format_resources(settings.min_allocation | {MEMORY: asked})
    if changes:
        yield changes


def _more_weight(moment: Moment) -> Iterator[Changes]:
    """For the lowest queue above the app that has a rival."""
    in_force = moment.in_force
    for queue in in_force.lineage(moment.leaf.name):
        rivals = [each for each in in_force.children(parent_of(queue.name)) if each.runnable_apps]
        if len(rivals) > 1 and (queue.is_leaf or queue.is_declared):
            yield {f"{queue.name}.weight": f"{2 * queue.weight if queue.weight > 0 else 1:g}"}
            return


def _preemption(moment: Moment) -> Iterator[Changes]:
    """All that it takes to meet the conditions; then also to be owed the whole fair share."""
    facts, leaf, changes = moment.preemption, moment.leaf.name, {}
    if not moment.in_force.settings.preemption:
        changes["scheduler.preemption"] = "true"
    if not facts.is_busy:
        below = max(ceil(round(facts.utilization * 10, 4)) - 1, 0) / 10
        changes["scheduler.preemption_utilization_threshold"] = f"{min(below, _USUAL_UTILIZATION):g}"
    if moment.terms.fair_share_timeout is None:
        changes[f"{leaf}.fair_share_timeout"] = _TIMEOUT
    if changes and facts.covers_container:
        yield changes
    if moment.terms.fair_share_threshold < 1:
        yield changes | {f"{leaf}.fair_share_threshold": "1"}


def _reserved(_moment: Moment) -> Iterator[Changes]:
    yield {"scheduler.reservable_nodes": "0"}


def _locality(moment: Moment) -> Iterator[Changes]:
    if moment.situation.places and not moment.situation.is_strict:
        yield {"scheduler.node_locality_threshold": "-1", "scheduler.rack_locality_threshold": "-1"}


def _turn(moment: Moment) -> Iterator[Changes]:
    most = moment.in_force.settings.containers_per_heartbeat
    if most != "unlimited" and (moment.situation.count > 1 or moment.situation.apps_ahead):
        yield {"scheduler.containers_per_heartbeat": "unlimited" if most == "dynamic" else "dynamic"}
        yield from _more_weight(moment)


def _node_size(_moment: Moment) -> Iterator[Changes]:
    """No setting makes a node larger."""
    yield from ()


_BY_CAUSE: Final[dict[Cause, Callable[[Moment], Iterator[Changes]]]] = {
    "user_apps": _user_apps,
    "queue_apps": _queue_apps,
    "am_share": _am_share,
    "queue_max": _queue_max,
    "node_size": _node_size,
    "no_room": _no_room,
    "reserved": _reserved,
    "locality": _locality,
    "turn": _turn,
}
