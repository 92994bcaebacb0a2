"""Listing runs, and steering them."""

from typing import Annotated, Any, Final

from msgspec import UNSET, Meta, UnsetType

from yarnsim.formats.script import parse_step
from yarnsim.model.errors import InputError
from yarnsim.model.steps import AnyStep, Reload
from yarnsim.runner.tasks import wait_for
from yarnsim.store.commands import Outcome
from yarnsim.store.database import Conflict
from yarnsim.store.runs import RunInfo
from yarnsim_web.api.endpoints import Area, Edited, Label, Request, Time
from yarnsim_web.workspace import workspace

api: Final = Area("Runs")

Speed = Annotated[float, Meta(ge=0.01, le=1e6, description="Virtual seconds per second; null is as fast as it goes.")]

_COMMAND_SECONDS: Final = 20
_FORK_SPEED: Final = 10.0


class RunsQuery(Request, frozen=True, kw_only=True):
    offset: Annotated[int, Meta(ge=0, le=10**9)] = 0
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100


class RunChange(Request, frozen=True, kw_only=True):
    name: Label | UnsetType = UNSET
    paused: bool | UnsetType = UNSET
    speed: Speed | UnsetType | None = UNSET


class Fork(Request, frozen=True, kw_only=True):
    t: Time | None = None
    name: Label | None = None
    paused: bool = True


class QueueEdit(Request, frozen=True, kw_only=True):
    text: Edited


@api.route("GET", "/runs")
def list_runs(query: RunsQuery) -> list[RunInfo]:
    """The runs, newest first."""
    return workspace().store.runs.newest(query.limit, query.offset)


@api.route("GET", "/runs/live")
def get_live_run() -> RunInfo:
    """The run that the dashboard opens on."""
    return workspace().live_run()


@api.route("GET", "/runs/<int:run_id>")
def get_run(run_id: int) -> RunInfo:
    """A run's status and progress."""
    return workspace().store.runs.get(run_id)


@api.route("PATCH", "/runs/<int:run_id>")
def change_run(run_id: int, body: RunChange) -> RunInfo:
    """Rename, pause, play or change the speed."""
    runs = workspace().store.runs
    if controls := {
        name: value for name, value in (("paused", body.paused), ("speed", body.speed)) if value is not UNSET
    }:
        runs.steer(run_id, **controls)
    if body.name is not UNSET:
        runs.rename(run_id, body.name)
    return runs.get(run_id)


@api.route("DELETE", "/runs/<int:run_id>")
def delete_run(run_id: int) -> None:
    """Delete a run and its results. Its forks stay."""
    workspace().store.runs.delete(run_id)


@api.route("POST", "/runs/<int:run_id>/cancel")
def cancel_run(run_id: int) -> RunInfo:
    """Stop a run, keeping what it has produced."""
    workspace().store.runs.cancel(run_id)
    return get_run(run_id)


@api.route("POST", "/runs/<int:run_id>/resume")
def resume_run(run_id: int) -> RunInfo:
    """Carry on with a run that was cancelled or interrupted."""
    workspace().store.runs.resume(run_id)
    return get_run(run_id)


@api.route("POST", "/runs/<int:run_id>/fork", 201)
def fork_run(run_id: int, body: Fork) -> RunInfo:
    """A new run that shares this one's past up to `t`, by default up to now."""
    run = get_run(run_id)
    name = body.name or f"Fork of {run.name}"[:200]
    t = run.now if body.t is None else body.t
    return get_run(workspace().store.runs.fork(run_id, t, name, run.speed or _FORK_SPEED, body.paused))


@api.route("POST", "/runs/<int:run_id>/heartbeat")
def step_one_heartbeat(run_id: int) -> Outcome:
    """Pause, and play up to the next heartbeat."""
    return _outcome(run_id, workspace().store.commands.step_one_heartbeat(run_id))


@api.route("POST", "/runs/<int:run_id>/steps")
def apply_step(run_id: int, body: dict[str, Any]) -> Outcome:
    """Apply one step of a script now, such as {"op": "tradeoff", "value": 0.5}.

    Values may have units, as in a script. A run that is waiting for its turn answers `pending`, and applies it later.
    """
    step: AnyStep = parse_step(body)  # type: ignore[assignment]
    return _outcome(run_id, workspace().store.commands.inject(run_id, step))


@api.route("POST", "/runs/<int:run_id>/queues")
def apply_queues(run_id: int, body: QueueEdit) -> Outcome:
    """Have the run reload its queues from this text. As in Hadoop, its scheduler settings stay as they are."""
    snapshot = workspace().scene(run_id).snapshot
    config = workspace().queue_source(body.text).load(list(snapshot.capacity), snapshot.settings).config
    return _outcome(run_id, workspace().store.commands.inject(run_id, Reload(queues=config)))


def _outcome(run_id: int, command_id: int) -> Outcome:
    store = workspace().store

    def look() -> Outcome:
        run = store.runs.get(run_id)
        outcome = store.commands.outcome(run_id, command_id)
        if outcome.state == "pending" and not run.is_open:
            raise Conflict(f"run {run_id} was {run.status} before it came to that")
        return outcome

    outcome = wait_for(look, lambda outcome: outcome.state != "pending", _COMMAND_SECONDS)
    if outcome.state == "refused":
        raise InputError(outcome.error)
    return outcome
