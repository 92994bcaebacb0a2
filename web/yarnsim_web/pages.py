"""The pages. Each is a frame that its script in static/js/pages fills from the API."""

from typing import Any, Final

from flask import Blueprint, redirect, render_template, request, url_for
from msgspec import json
from werkzeug import Response

from yarnsim.formats.readers import READERS
from yarnsim.model.limits import MAX_UPLOAD_BYTES
from yarnsim.model.plugins import BUILT_IN
from yarnsim.store.database import NotFound
from yarnsim_web import catalogue
from yarnsim_web.api.areas import AREAS
from yarnsim_web.api.openapi import fields_of
from yarnsim_web.startup import SPEEDS
from yarnsim_web.workspace import workspace

blueprint: Final = Blueprint("pages", __name__)

_OFFERED_RUNS: Final = 30


@blueprint.get("/cluster")  # a ResourceManager's front page, which clients fetch to see whether it is active
@blueprint.get("/runs/<int:run_id>/cluster")
@blueprint.get("/")
def live(run_id: int | None = None) -> Response:
    try:
        return redirect(url_for(".run", run_id=run_id or workspace().live_run().id))
    except NotFound:
        return redirect(url_for(".runs"))


@blueprint.get("/favicon.ico")  # a browser asks for it when it shows an answer of the API
def icon() -> Response:
    return redirect(url_for("static", filename="logo.svg"))


@blueprint.get("/runs")
def runs() -> str:
    return render_template("runs.html")


@blueprint.get("/runs/new")
def new_run() -> str:
    limit = MAX_UPLOAD_BYTES // 2**20
    return render_template("new_run.html", forms=list(READERS), speeds=SPEEDS, limit=limit, **_workloads())


@blueprint.get("/runs/<int:run_id>")
def run(run_id: int) -> str:
    found = workspace().store.runs.get(run_id)
    is_live = found.is_open and found.id == workspace().live_run().id
    return render_template("run.html", run=found, run_json=json.encode(found).decode(), is_live=is_live, speeds=SPEEDS)


@blueprint.get("/runs/<int:run_id>/app")
def app(run_id: int) -> str:
    return render_template("app.html", run=workspace().store.runs.get(run_id), name=request.args.get("name", ""))


@blueprint.get("/compare/<int:a>/<int:b>")
def compare(a: int, b: int) -> str:
    return render_template("compare.html", a=workspace().store.runs.get(a), b=workspace().store.runs.get(b))


@blueprint.get("/sweeps/<key:key>")
def sweep(key: str) -> str:
    return render_template("sweep.html", sweep=workspace().store.tasks.get(key, ["sweep"]))


@blueprint.get("/queues")
def queues() -> str:
    return render_template("queues.html", policies=BUILT_IN["policy"], **_workloads())


@blueprint.get("/replays")
def new_replay() -> str:
    scripts = [example for example in catalogue.examples().values() if example.is_script]
    return render_template("new_replay.html", examples=scripts, recent=workspace().store.scripts.newest(_OFFERED_RUNS))


@blueprint.get("/replays/<key:key>")
def replay(key: str) -> str:
    return render_template("replay.html", key=key, name=workspace().store.scripts.get(key).name)


@blueprint.get("/api")
def api() -> str:
    return render_template("api.html", areas=AREAS, fields_of=fields_of)


def _workloads() -> dict[str, Any]:
    return {
        "examples": catalogue.examples().values(),
        "earlier": workspace().store.runs.newest(_OFFERED_RUNS),
        "queue_file": workspace().queue_file.name,
    }
