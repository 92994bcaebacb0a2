"""Why things went as they did. Each answer replays the run."""

from typing import Final

from yarnsim.analysis.why.cluster import ClusterAnswer
from yarnsim.analysis.why.heartbeat import HeartbeatAnswer
from yarnsim.runner.questions import AppStory, ExplainApp, ExplainCluster, ExplainNextHeartbeat
from yarnsim.runner.tasks import ask
from yarnsim_web.api.endpoints import Area, Request, Time
from yarnsim_web.api.watching import At
from yarnsim_web.workspace import workspace

api: Final = Area("Explanations")


class AppQuery(Request, frozen=True, kw_only=True):
    app: str
    t: Time | None = None


class NodeQuery(At, frozen=True, kw_only=True):
    node: str | None = None


@api.route("GET", "/runs/<int:run_id>/why/app")
def explain_app(run_id: int, query: AppQuery) -> AppStory:
    """Why an app waits at `t` and over its life so far, and which changes would help. By default, at its worst."""
    return ask(workspace().store, ExplainApp(workspace().moment(run_id), query.app, query.t))


@api.route("GET", "/runs/<int:run_id>/why/cluster")
def explain_cluster(run_id: int, query: At) -> ClusterAnswer:
    """Why capacity sat idle while work was pending, up to `t`."""
    return ask(workspace().store, ExplainCluster(workspace().moment(run_id, query.t)))


@api.route("GET", "/runs/<int:run_id>/why/heartbeat")
def explain_next_heartbeat(run_id: int, query: NodeQuery) -> HeartbeatAnswer:
    """The first heartbeat after `t`, of one node or of any: who wins, and why the others do not."""
    return ask(workspace().store, ExplainNextHeartbeat(workspace().moment(run_id, query.t), query.node))
