"""What holds an app back at one instant. It goes by the app's first request, which the scheduler tries first."""

from mypy_extensions import i64

from yarnsim.model.explanations import Cause, Situation
from yarnsim.model.states import Blocked
from yarnsim.scheduler.amounts import by_name
from yarnsim.scheduler.cluster import absorb_resize
from yarnsim.scheduler.entities import App, Node
from yarnsim.scheduler.gates import am_share, am_share_base, app_limits, queue_max
from yarnsim.scheduler.requests import Request
from yarnsim.scheduler.state import Scheduler
from yarnsim.simulation.explaining.survey import FULL, OPEN, RESERVED, NodeSurvey
from yarnsim.simulation.simulation import Simulation


def obstacle(simulation: Simulation, name: str) -> Blocked | None:
    """What holds a live app back now. None: nothing but its turn."""
    scheduler, app = simulation.scheduler, simulation.apps.attempt_of(name)
    absorb_resize(scheduler)
    if app is None:
        return None
    if not app.is_runnable:
        # Hadoop looks at waiting apps only at certain moments, so one can wait with no limit in its way.
        return app_limits(app.user, app.leaf)
    if len(app.requests) == 0:
        master = simulation.apps.jobs[app.number].master
        return (None if master is None else master.obstacle()) or Blocked(rule="no_ask", owner=name)
    request = app.requests[0]
    return limit_on(scheduler, app, request) or _among_nodes(NodeSurvey(scheduler, app, request.size), request)


def situation(simulation: Simulation, name: str) -> Situation | None:
    """None if the app is not live, or asks for nothing."""
    scheduler, app = simulation.scheduler, simulation.apps.attempt_of(name)
    if app is None or len(app.requests) == 0:
        return None
    names, request, blocked = scheduler.resource_types, app.requests[0], obstacle(simulation, name)
    survey = NodeSurvey(scheduler, app, request.size)
    master = simulation.apps.jobs[app.number].step.am
    app.leaf.lineup.ordered()
    return Situation(
        cause=(held_by_limit(scheduler, app, request) or held_by_nodes(survey, request))[0],
        blocked=blocked,
        is_master=app.awaits_master,
        size=request.size.named,
        asked=master if app.awaits_master and master is not None else by_name(names, request.asked),
        count=request.count,
        places=list(request.rows),
        is_strict=not request.relax,
        misses=request.misses,
        is_noticed=app.competes(),
        is_below_share=app.is_starved(),
        apps_ahead=max(app.position, 0),
        own_reservations=len(app.reserved),
        nodes=survey.tally(),
        am_base={names[kind]: am_share_base(scheduler, app.leaf, kind) for kind in range(len(names))},
    )


def limit_on(scheduler: Scheduler, app: App, request: Request) -> Blocked | None:
    """What keeps a runnable app from any node."""
    return am_share(scheduler, app) or queue_max(scheduler, app.leaf, request.size)


def held_by_limit(scheduler: Scheduler, app: App, request: Request) -> tuple[Cause, str] | None:
    """The cause and whose limit it is."""
    if not app.is_runnable:
        return held_by_app_limit(app)
    blocked = limit_on(scheduler, app, request)
    if blocked is None:
        return None
    return ("am_share" if blocked.rule == "am_share" else "queue_max"), blocked.owner


def held_by_app_limit(app: App) -> tuple[Cause, str]:
    blocked = app_limits(app.user, app.leaf)
    if blocked is None:
        return "queue_apps", app.leaf.name
    return ("user_apps" if blocked.rule == "user_apps" else "queue_apps"), blocked.owner


def held_by_nodes(survey: NodeSurvey, request: Request) -> tuple[Cause, str]:
    """The cause at the nodes that come closest to a grant, and the resource that they lack, if any."""
    standing = survey.best_standing()
    if standing == OPEN:
        return ("turn" if survey.has_taker(request) else "locality"), ""
    if standing == RESERVED:
        return "reserved", ""
    return ("no_room" if standing == FULL else "node_size"), survey.scheduler.resource_types[survey.scarcest(standing)]


def _among_nodes(survey: NodeSurvey, request: Request) -> Blocked | None:
    standing = survey.best_standing()
    if standing == OPEN and survey.has_taker(request):
        return None
    nodes = survey.nodes_of(standing)
    if not nodes:
        return Blocked(rule="node_size", owner="the cluster")
    if standing >= RESERVED:
        return Blocked(rule="reserved" if standing == RESERVED else "locality", owner=nodes[0].name)
    kind = survey.scarcest(standing)
    needed = request.size.amounts[kind]
    closest, most = nodes[0], -1
    for node in nodes:
        if most < _offered(node, standing, kind) < needed:
            closest, most = node, _offered(node, standing, kind)
    unit = survey.scheduler.resource_types[kind]
    return Blocked(
        rule="no_room" if standing == FULL else "node_size",
        owner=closest.name,
        unit=unit,
        needed=needed,
        limit=max(most, 0),
    )


def _offered(node: Node, standing: i64, kind: i64) -> i64:
    return node.free[kind] if standing == FULL else node.capacity[kind]
