"""The ResourceManager's read-only web services, for the live run and under each run's own prefix."""

from collections.abc import Callable
from typing import Any, Final

from flask import Blueprint, request
from msgspec import json
from werkzeug import Response

from yarnsim.analysis.cluster_report import APP_STATES, FINAL_STATUSES, NODE_STATES, ClusterReport
from yarnsim.analysis.playing import collector_paused
from yarnsim_web.workspace import workspace

blueprint: Final = Blueprint("resource_manager", __name__)

Json = dict[str, Any]
View = Callable[..., Json]


class _Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        self.status = status
        self.message = message


@blueprint.errorhandler(_Refusal)
def _refuse(refusal: _Refusal) -> Response:
    kind = "NotFoundException" if refusal.status == 404 else "BadRequestException"
    body = {"exception": kind, "message": refusal.message, "javaClassName": f"org.apache.hadoop.yarn.webapp.{kind}"}
    return Response(json.encode({"RemoteException": body}), refusal.status, mimetype="application/json")


def _service(*paths: str) -> Callable[[View], View]:
    def register(view: View) -> View:
        def respond(run_id: int | None = None, **ids: str) -> Response:
            run = workspace().live_run() if run_id is None else workspace().store.runs.get(run_id)
            report = ClusterReport(workspace().scene(run.id).snapshot, started=int(run.created * 1000))
            with collector_paused():
                return Response(json.encode(view(report, **ids)), mimetype="application/json")

        for prefix in ("", "/runs/<int:run_id>"):
            for path in paths:
                blueprint.add_url_rule(f"{prefix}/ws/v1/cluster{path}", view.__name__, respond, strict_slashes=False)
        return view

    return register


@_service("", "/info")
def info(report: ClusterReport) -> Json:
    return {"clusterInfo": report.info()}


@_service("/metrics")
def metrics(report: ClusterReport) -> Json:
    return {"clusterMetrics": report.metrics()}


@_service("/scheduler")
def scheduler(report: ClusterReport) -> Json:
    return {"scheduler": {"schedulerInfo": {"type": "fairScheduler", "rootQueue": report.queue_tree()}}}


@_service("/apps")
def apps(report: ClusterReport) -> Json:
    wanted = {
        "state": _choices(APP_STATES, "states", "state"),
        "finalStatus": _choices(FINAL_STATUSES, "finalStatus"),
        "applicationType": _choices(None, "applicationTypes"),
        "applicationTags": _choices(None, "applicationTags"),
        "user": set(filter(None, request.args.getlist("user"))),
        "name": set(filter(None, request.args.getlist("name"))),
    }
    found = report.apps()
    for field, values in wanted.items():
        found = [app for app in found if app[field] in values] if values else found
    if queue := request.args.get("queue"):
        found = [app for app in found if app["queue"] in (queue, f"root.{queue}")]
    for field in ("startedTime", "finishedTime"):
        begin, end = _number(f"{field}Begin", 0), _number(f"{field}End", 0)
        found = [app for app in found if (begin or 0) <= app[field] and (end is None or app[field] <= end)]
    found = found[: _number("limit", 1)]
    return {"apps": {"app": found} if found else {}}


@_service("/apps/<app_id>")
def app(report: ClusterReport, app_id: str) -> Json:
    if not app_id.startswith("application_"):
        raise _Refusal(400, f"{app_id} is not an application id")
    return {"app": _one(report.apps(), app_id)}


@_service("/apps/<app_id>/state")
def app_state(report: ClusterReport, app_id: str) -> Json:
    return {"state": app(report, app_id)["app"]["state"]}


@_service("/nodes")
def nodes(report: ClusterReport) -> Json:
    states = _choices(NODE_STATES, "states")
    found = [node for node in report.nodes() if not states or node["state"] in states]
    return {"nodes": {"node": found} if found else {}}


@_service("/nodes/<path:node_id>")
def node(report: ClusterReport, node_id: str) -> Json:
    return {"node": _one(report.nodes(), node_id)}


def _one(items: list[Json], wanted: str) -> Json:
    for item in items:
        if item["id"] == wanted:
            return item
    raise _Refusal(404, f"{wanted} is not found")


def _choices(valid: tuple[str, ...] | None, *names: str) -> set[str]:
    lists = ",".join(value for name in names for value in request.args.getlist(name))
    given = {word.strip().upper() for word in lists.split(",")} - {""}
    if valid is not None and (unknown := given.difference(valid)):
        raise _Refusal(400, f"{min(unknown)} is not one of {', '.join(valid)}")
    return given


def _number(name: str, least: int) -> int | None:
    if not request.args.get(name):
        return None
    number = request.args.get(name, type=int)
    if number is None or number < least:
        raise _Refusal(400, f"{name} must be a whole number of at least {least}")
    return number
