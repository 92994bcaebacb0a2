"""Which of the three questions the arguments of `why` ask."""

from msgspec.structs import replace

from yarnsim.analysis.why.answers import AppAnswer
from yarnsim.analysis.why.app import explain_app
from yarnsim.analysis.why.cluster import ClusterAnswer, explain_cluster
from yarnsim.analysis.why.heartbeat import HeartbeatAnswer, explain_heartbeat
from yarnsim.formats.loading import LoadedScenario
from yarnsim.model.errors import InputError

Answer = AppAnswer | HeartbeatAnswer | ClusterAnswer


def explain(loaded: LoadedScenario, app: str | None, at: int | None, node: str | None, propose: bool) -> Answer:
    answer: Answer
    if app is not None and node is not None:
        raise InputError("give --app for an app or --node for a heartbeat, not both")
    if app is not None:
        answer = explain_app(loaded.scenario, app, at, loaded.config_origins, propose)
    elif node is not None or at is not None:
        answer = explain_heartbeat(loaded.scenario, at or 0, node)
    else:
        answer = explain_cluster(loaded.scenario)
    return replace(answer, assumptions=loaded.assumptions)
