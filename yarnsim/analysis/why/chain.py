"""The chain of reasons from an app's request down to the settings, for each cause."""

from collections.abc import Callable, Iterator
from typing import Final

from yarnsim.analysis.lineage import parent_of
from yarnsim.analysis.phrases import amount, counted, listed, percent, size
from yarnsim.analysis.why.answers import Link
from yarnsim.analysis.why.moment import Moment
from yarnsim.model.explanations import Cause
from yarnsim.model.queues import ROOT
from yarnsim.model.settings import DEFAULT_MIN_ALLOCATION
from yarnsim.model.states import AppState, Blocked, QueueState
from yarnsim.model.values import MEMORY
from yarnsim.simulation.explaining.obstacles import obstacle


def chain_of(moment: Moment) -> list[Link]:
    cause = moment.situation.cause
    links = [*_request(moment), *_BY_CAUSE[cause](moment)]
    if found := moment.too_small_maximum():
        queue, kind = found
        text = f"{queue.name} may never hold more than {amount(kind, queue.max[kind])}, which is less than this one"
        links.append(Link(f"{text} container: it can never run.", moment.in_force.of_queue(queue.name, "max")))
    return links


def _request(moment: Moment) -> Iterator[Link]:
    app, situation, in_force = moment.app, moment.situation, moment.in_force
    if situation.is_master:
        yield Link(f"{app.name} needs {size(situation.size)} for its AM.")
    else:
        holds = f"holds {counted(app.containers, 'container')} and " * (app.containers > 0)
        wanted = f"{situation.count:,} more" if holds else counted(situation.count, "container")
        yield Link(f"{app.name} {holds}asks for {wanted} of {size(situation.size)}.")
    least = DEFAULT_MIN_ALLOCATION | in_force.settings.min_allocation
    for kind, asked in situation.asked.items():
        if 0 < asked < (granted := situation.size[kind]):
            field = "min_allocation" if granted == least.get(kind) else "increment"
            text = f"It asked for {amount(kind, asked)}, which is rounded up to {amount(kind, granted)}."
            yield Link(text, in_force.of_scheduler(field))


def _user_apps(moment: Moment) -> Iterator[Link]:
    blocked, user = _blocked(moment), moment.app.user
    text = f"The user {user} may run {counted(blocked.limit, 'app')} at once"
    apps = [app for app in moment.live_apps if app.user == user]
    yield Link(text + _slots(moment, apps), moment.in_force.of_user(user, blocked.limit))


def _queue_apps(moment: Moment) -> Iterator[Link]:
    blocked, leaf, in_force = moment.situation.blocked, moment.leaf, moment.in_force
    if blocked is None:
        yield Link("No limit is in its way any more, but Hadoop looks at waiting apps again only when another leaves.")
        return
    if blocked.owner != leaf.name:
        allowed = "any number of apps" if leaf.max_apps is None else counted(leaf.max_apps, "app")
        text = f"{leaf.name} itself may run {allowed} and runs {leaf.runnable_apps:,}, but an ancestor binds."
        yield Link(text, in_force.of_queue(leaf.name, "max_apps"))
    setting = in_force.of_queue(blocked.owner, "max_apps")
    text = f"{blocked.owner} may run {counted(blocked.limit, 'app')} at once"
    yield Link(text + _slots(moment, moment.apps_below(blocked.owner)), setting)
    if setting.origin == "defaults" and not in_force.queues[blocked.owner].is_leaf:
        yield Link("That default applies to every queue without a limit of its own, root and parents included.")


def _slots(moment: Moment, apps: list[AppState]) -> str:
    holders = [app.name for app in apps if app.phase != "waiting"]
    waiting = [app.name for app in apps if app.phase == "waiting"]
    if not holders:
        return "."
    place = f"It is number {waiting.index(moment.app.name) + 1:,} of the {len(waiting):,} that wait."
    return f", and {listed(holders)} {'has the place' if len(holders) == 1 else 'have those places'}. {place}"


def _am_share(moment: Moment) -> Iterator[Link]:
    blocked, leaf, kind, in_force = _blocked(moment), moment.leaf, moment.unit, moment.in_force
    setting, base = in_force.of_queue(leaf.name, "max_am_share"), moment.situation.am_base[kind]
    is_capped = base == leaf.max.get(kind)
    base_name = "fair share" if leaf.fair_share[kind] else "its maximum of" if is_capped else "the cluster's free"
    product = f"{base_name} {amount(kind, base)} × {in_force.word('max_am_share')} {setting.value} ({setting.source})"
    yield Link(f"{leaf.name} allows {amount(kind, blocked.limit)} for AMs = {product}.", setting)
    if held := leaf.am_used[kind]:
        yield Link(f"Its AMs hold {amount(kind, held)}, so this one would make {amount(kind, blocked.needed)}.")
    else:
        yield Link("No AM runs there, but even the first gets no exemption.")
    if leaf.fair_share[kind]:
        yield from _share(moment, leaf, kind)
    elif kind != MEMORY and any(queue.policy == "fair" for queue in in_force.lineage(parent_of(leaf.name))):
        yield Link(f"Under the fair policy only memory is shared out, so for {kind} the limit goes by what is free.")
    else:
        yield Link(f"Its fair share of {kind} is 0 at present, and then the limit goes by what is free.")


def _share(moment: Moment, leaf: QueueState, kind: str) -> Iterator[Link]:
    """Where a fair share comes from, level by level. Levels without a rival or a limit are passed over."""
    in_force = moment.in_force
    for queue in in_force.lineage(leaf.name):
        share = queue.fair_share[kind]
        start = f"{queue.name} has a fair share of {amount(kind, share)}"
        if queue.name == ROOT:
            yield Link(f"The whole cluster has {amount(kind, moment.capacity[kind])}.")
            return
        parent = in_force.queues[parent_of(queue.name)]
        active = [each for each in in_force.children(parent.name) if each.runnable_apps]
        if share == queue.max.get(kind):
            yield Link(f"{start}, which is its maximum.", in_force.of_queue(queue.name, "max"))
            return
        if share and share == queue.min[kind]:
            yield Link(f"{start}, which is its minimum.", in_force.of_queue(queue.name, "min"))
            return
        if len(active) > 1:
            weights = f"a weight of {queue.weight:g} out of {sum(max(each.weight, 0) for each in active):g}"
            among = f"{len(active):,} busy queues that divide the {amount(kind, parent.fair_share[kind])}"
            text = f"{start}: {weights} among the {among} of {parent.name}."
            yield Link(text, in_force.of_queue(queue.name, "weight"))


def _queue_max(moment: Moment) -> Iterator[Link]:
    blocked, kind, in_force = _blocked(moment), moment.unit, moment.in_force
    owner = in_force.queues[blocked.owner]
    text = f"{owner.name} holds {amount(kind, owner.used[kind])}, and with one more container would hold"
    text += f" {amount(kind, blocked.needed)}, over its maximum of {amount(kind, blocked.limit)}."
    yield Link(text, in_force.of_queue(owner.name, "max"))
    holders = [app for app in moment.apps_below(owner.name) if app.used[kind]]
    if holders:
        holders.sort(key=lambda app: -app.used[kind])
        shares = listed([f"{app.name} ({amount(kind, app.used[kind])})" for app in holders])
        masters = f"; {amount(kind, owner.am_used[kind])} of that is AMs" * (owner.am_used[kind] > 0)
        yield Link(f"It is held by {shares}{masters}.")
    yield Link(f"The cluster has {amount(kind, moment.capacity[kind] - moment.root.used[kind])} free.")


def _node_size(moment: Moment) -> Iterator[Link]:
    blocked, kind = _blocked(moment), moment.unit
    if not blocked.unit:
        yield Link("The cluster has no nodes.")
        return
    closest = f"{blocked.owner} has {amount(kind, blocked.limit)} in all"
    yield Link(f"No node is large enough, even when empty: it needs {amount(kind, blocked.needed)}, and {closest}.")


def _no_room(moment: Moment) -> Iterator[Link]:
    blocked, kind, nodes, root = _blocked(moment), moment.unit, moment.situation.nodes, moment.root
    lacking = [
        f"{count:,} {'lacks' if count == 1 else 'lack'} {each}" for each, count in nodes.short_of.items() if count
    ]
    closest = f" {blocked.owner} comes closest, with {amount(kind, blocked.limit)} free."
    closest *= nodes.short_of[kind] == nodes.full
    yield Link(f"No node has room: of {counted(nodes.full, 'node')}, {listed(lacking, len(lacking))}.{closest}")
    for each, whole in moment.capacity.items():
        if moment.situation.size[each] and whole:
            masters, tasks = root.am_used[each], root.used[each] - root.am_used[each]
            split = f": AMs hold {amount(each, masters)} and tasks {amount(each, tasks)}" * (masters > 0)
            yield Link(f"Of the cluster's {amount(each, whole)}, {percent(root.used[each] / whole)} is in use{split}.")
    if (free := moment.capacity[kind] - root.used[kind]) >= blocked.needed:
        yield Link(f"{amount(kind, free)} is free in all, but not in one place with all else that it needs.")
    if reservations := moment.situation.own_reservations:
        yield Link(f"It has reserved {counted(reservations, 'node')}, and waits for containers there to end.")
    if _only_masters_run(moment):
        text = "Only AMs run. An AM ends only after its tasks, so nothing will make room: no progress is possible."
        yield Link(text, moment.in_force.of_queue(moment.leaf.name, "max_am_share"))
    else:
        yield from _standing(moment)


def _only_masters_run(moment: Moment) -> bool:
    """And each of them waits for a task that has as little chance as this one."""
    root, kind = moment.root, moment.unit
    if not root.used[kind] or root.am_used[kind] != root.used[kind]:
        return False
    obstacles = (obstacle(moment.sim, app.name) for app in moment.live_apps if app.containers)
    if not all(blocked is not None and blocked.rule == "no_room" for blocked in obstacles):
        return False
    return not (moment.in_force.settings.preemption and moment.preemption.has_victims)


def _standing(moment: Moment) -> Iterator[Link]:
    """Whether it is owed anything, and by whom."""
    app, leaf = moment.app, moment.leaf
    kind = moment.unit if leaf.fair_share[moment.unit] else MEMORY
    part = f", as one of {leaf.runnable_apps:,} apps in {leaf.name}" * (leaf.runnable_apps > 1)
    yield Link(
        f"It holds {amount(kind, app.used[kind])}, and its fair share is {amount(kind, app.fair_share[kind])}{part}."
    )
    above = [
        each for each in moment.in_force.queues.values() if each.is_leaf and each.used[kind] > each.fair_share[kind]
    ]
    if above and moment.is_owed():
        above.sort(key=lambda queue: queue.fair_share[kind] - queue.used[kind])
        amounts = [f"{q.name} ({amount(kind, q.used[kind])} against {amount(kind, q.fair_share[kind])})" for q in above]
        yield Link(f"Queues above their fair share: {listed(amounts)}.")
    hog = max(moment.live_apps, key=lambda each: each.used[kind] - each.fair_share[kind])
    if moment.is_owed() and hog is not app and hog.used[kind] > hog.fair_share[kind]:
        against = f"{amount(kind, hog.used[kind])} against {amount(kind, hog.fair_share[kind])}"
        yield Link(f"The app furthest above its share is {hog.name} in {hog.queue}, with {against}.")
    yield from _share(moment, leaf, kind)


def _reserved(moment: Moment) -> Iterator[Link]:
    nodes = moment.situation.nodes
    yield Link(
        f"Every node with room for it is reserved: {counted(nodes.reserved, 'node')}, for {listed(nodes.holders)}."
    )
    text = (
        "An app below its fair share may reserve nodes for a large container, and nobody else may use them meanwhile."
    )
    yield Link(text, moment.in_force.of_scheduler("reservable_nodes"))


def _locality(moment: Moment) -> Iterator[Link]:
    situation, in_force = moment.situation, moment.in_force
    start = f"It passes over the {counted(situation.nodes.open, 'node')} with room"
    if not situation.places:
        yield Link(f"{start}: its task must run elsewhere, or would rather wait for a node near its data.")
    elif situation.is_strict:
        yield Link(f"{start}: it will run only at {listed(situation.places)}, and does not relax that.")
    else:
        text = (
            f"{start}, in the hope of {listed(situation.places)}; so far for {counted(situation.misses, 'heartbeat')}."
        )
        yield Link(text)
        for field, settle in (("node_locality_threshold", "the rack"), ("rack_locality_threshold", "any node")):
            setting = in_force.of_scheduler(field)
            yield Link(
                f"It settles for {settle} after missing more than {setting.value} × the number of nodes.", setting
            )


def _turn(moment: Moment) -> Iterator[Link]:
    situation, in_force = moment.situation, moment.in_force
    yield Link(f"No limit holds it back, and there is room on {counted(situation.nodes.open, 'node')}.")
    if not situation.is_noticed:
        text = "The scheduler sees a new request only after its next update."
        yield Link(text, in_force.of_scheduler("update_interval"))
    if situation.apps_ahead:
        yield Link(f"In {moment.leaf.name} it stands behind {counted(situation.apps_ahead, 'app')}.")
    spec = in_force.specs.get(moment.leaf.name)
    if spec is not None and spec.window is not None:
        yield Link("Its queue has a scheduling window, and launches only what is in that, in the window's own order.")
    most = in_force.settings.containers_per_heartbeat
    pace = _PACES[most] if isinstance(most, str) else f"at most {counted(most, 'container')}"
    text = f"A node hands out {pace} at each heartbeat, to those who are furthest below their shares."
    yield Link(text, in_force.of_scheduler("containers_per_heartbeat"))


def _blocked(moment: Moment) -> Blocked:
    assert moment.situation.blocked is not None
    return moment.situation.blocked


_PACES: Final = {"dynamic": "about half of its free space", "unlimited": "its free space"}
_BY_CAUSE: Final[dict[Cause, Callable[[Moment], Iterator[Link]]]] = {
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
