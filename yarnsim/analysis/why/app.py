"""Why one app waits: at one moment, and over its life."""

from typing import NamedTuple

from yarnsim.analysis.in_force import InForce, Origins
from yarnsim.analysis.phrases import counted, lapse, percent, size
from yarnsim.analysis.playing import collector_paused, runs_out
from yarnsim.analysis.why import preemption
from yarnsim.analysis.why.answers import AppAnswer, CauseTotal, Link, Outlook
from yarnsim.analysis.why.causes import totals
from yarnsim.analysis.why.chain import chain_of
from yarnsim.analysis.why.moment import Moment
from yarnsim.analysis.why.proposals import outcome_of, try_changes
from yarnsim.analysis.why.refusals import explain_refusal
from yarnsim.analysis.why.remedies import Changes, remedies, sparing_masters
from yarnsim.analysis.wording import describe_blocked
from yarnsim.formats.units import format_duration
from yarnsim.model.errors import InputError, did_you_mean
from yarnsim.model.explanations import Cause, Kill, Wait
from yarnsim.model.limits import MAX_TIME
from yarnsim.model.scenario import Scenario
from yarnsim.model.states import AppState
from yarnsim.model.steps import Advance, Run, Step, Submit
from yarnsim.simulation import inspection
from yarnsim.simulation.explaining.obstacles import obstacle, situation
from yarnsim.simulation.explaining.preempting import KillWatch
from yarnsim.simulation.explaining.waiting import WaitingWatch
from yarnsim.simulation.player import Player


class Life(NamedTuple):
    """A whole run, in which one app was watched."""

    player: Player
    number: int  # of the app, in order of submission
    waits: list[Wait]
    kills: list[Kill]
    grants_by_node: dict[str, int]


def explain_app(
    scenario: Scenario, app: str, at: int | None = None, origins: Origins | None = None, propose: bool = True
) -> AppAnswer:
    """Without `at`: the end of the run if the app is still there, or else the middle of its worst wait."""
    with collector_paused():
        return _explain(scenario, _submission(scenario, app, at), at, origins, propose)


def watch_life(scenario: Scenario, position: int, every_heartbeat: bool = False) -> Life:
    """`position`: that of the app's `submit` among the steps."""
    player = Player(scenario, every_heartbeat=every_heartbeat)
    while player.position <= position:
        player.play_step()
    number = player.simulation.submitted - 1
    waiting, killing = WaitingWatch(player.simulation), KillWatch(player.simulation)
    while not player.done:
        player.play_step()
        waiting.after_step()
    return Life(player, number, waiting.waits(), killing.kills, waiting.grants_by_node)


def _submission(scenario: Scenario, app: str, at: int | None) -> int:
    """A script may use a name again. Then it means the last app of that name, up to the time given."""
    found, now = None, 0
    for position, step in enumerate(scenario.steps):
        if type(step) is Run or type(step) is Advance:
            now = step.until or now
        elif type(step) is Submit and step.app == app and (found is None or at is None or now <= at):
            found = position
    if found is None:
        names = [step.app for step in scenario.steps if type(step) is Submit]
        hint = did_you_mean(app, names[:10_000]) or (f"; the first is named {names[0]!r}" if names else "")
        raise InputError(f"there is no app named {app!r}{hint}")
    return found


def _explain(scenario: Scenario, position: int, at: int | None, origins: Origins | None, propose: bool) -> AppAnswer:
    life = watch_life(scenario, position)
    app = inspection.app_states(life.player.simulation)[life.number]
    causes = totals(life.waits, app.started)
    end = life.player.now
    at = _telling_moment(app, life.waits, causes, end) if at is None else min(at, end)
    last = _moment(scenario, life.player, app, origins)
    player = life.player
    if at < end:
        player = Player(scenario)
        player.play_until(at)

    moment = None
    cause = _cause_at(life.waits, at, end) if app.ended is None or at < app.ended else None
    changes: list[Changes] = []
    if app.phase in ("rejected", "failed") and at >= (app.ended or 0):
        in_force = InForce(player.simulation, scenario.config, origins)
        chain, changes = explain_refusal(in_force, app, _own_steps(scenario, position))
    elif at < app.submitted or (app.ended is not None and at >= app.ended):
        when = "has not been submitted yet" if at < app.submitted else "has finished"
        chain = [Link(f"{app.name} {when}.")]
    else:
        then = inspection.app_states(player.simulation)[life.number]
        moment = last if at == end else _moment(scenario, player, then, origins)
        chain = chain_of(moment) if moment else _without_request(player, then, cause)
        changes = list(remedies(moment)) if moment and propose else []

    changes = sparing_masters(app.name, life.kills) + changes
    is_cut_off = end >= MAX_TIME or life.player.simulation.is_circling
    is_held = not is_cut_off and (last is not None or _cause_at(life.waits, end, end) is not None)
    outlook = _outlook(scenario, app, last, is_held)
    preempts = moment if moment is not None and preemption.could_help(moment) else None
    return AppAnswer(
        app=app.name,
        queue=app.queue,
        user=app.user,
        outlook=outlook,
        headline=_headline(app, outlook, causes, end),
        submitted=app.submitted,
        started=app.started,
        ended=app.ended,
        containers_by_node=life.grants_by_node,
        at=at,
        cause=moment.situation.cause if moment else cause,
        chain=chain,
        preemption=preemption.conditions(preempts) if preempts else [],
        spared=preemption.spared(preempts) if preempts else [],
        waiting_ms=sum(total.ms for total in causes),
        causes=causes,
        intervals=life.waits,
        kills=[preemption.worded(kill) for kill in life.kills],
        proposals=try_changes(scenario, life.number, outcome_of(life.player, life.number), changes if propose else ()),
    )


def _telling_moment(app: AppState, waits: list[Wait], causes: list[CauseTotal], end: int) -> int:
    if app.phase in ("rejected", "failed"):
        return app.ended or 0
    if not causes or (app.ended is None and (app.pending or waits[-1].end == end)):
        return end if app.ended is None else app.submitted
    worst = (wait for wait in waits if (wait.cause, wait.subject) == (causes[0].cause, causes[0].subject))
    longest = max(worst, key=lambda wait: wait.end - wait.start)
    return (longest.start + longest.end) // 2


def _moment(scenario: Scenario, player: Player, app: AppState, origins: Origins | None) -> Moment | None:
    sim = player.simulation
    found = None if app.ended is not None else situation(sim, app.name)
    return None if found is None else Moment(sim, InForce(sim, scenario.config, origins), app, found)


def _own_steps(scenario: Scenario, position: int) -> list[Step]:
    name = getattr(scenario.steps[position], "app", None)
    return [step for step in scenario.steps[position:] if getattr(step, "app", None) == name]


def _without_request(player: Player, app: AppState, cause: Cause | None) -> list[Link]:
    blocked = obstacle(player.simulation, app.name)
    if blocked is not None and blocked.rule != "no_ask":
        return [Link(f"{app.name} asks for nothing at present: {describe_blocked(blocked)}.")]
    if cause == "dependencies":
        text = "runs no task and asks for none: its AM is starting up or has yet to hear the news, or a delay runs"
        return [Link(f"{app.name} {text}. The scheduler does not hold it back.")]
    holds = f"It holds {counted(app.containers, 'container')}" + f" ({size(app.used)})" * (app.containers > 0)
    return [Link(f"Nothing holds {app.name} back. {holds}, and asks for no more.")]


def _cause_at(waits: list[Wait], at: int, end: int) -> Cause | None:
    return next((wait.cause for wait in waits if wait.start <= at < wait.end or at == wait.end == end), None)


def _outlook(scenario: Scenario, app: AppState, last: Moment | None, is_held: bool) -> Outlook:
    if app.phase == "finished" or app.phase == "rejected" or app.phase == "failed":
        return app.phase
    if last is not None and last.can_never_run():
        return "never"
    return "stuck" if is_held and runs_out(scenario) else "unfinished"


def _headline(app: AppState, outlook: Outlook, causes: list[CauseTotal], end: int) -> str:
    age = lapse((end if app.ended is None else app.ended) - app.submitted)
    if outlook == "rejected":
        return f"{app.name} was rejected at {format_duration(app.submitted)}."
    fate = {
        "finished": f"finished after {age}",
        "failed": f"failed after {age}",
        "unfinished": f"has not finished after {age}",
        "stuck": "is stuck: no progress is possible",
        "never": "can never run" if app.started is None else "can never get what it asks for",
    }[outlook]
    start = f"{app.name} in {app.queue} {fate}."
    waiting = sum(total.ms for total in causes)
    if not waiting or outlook in ("stuck", "never"):
        return start
    part = "all" if causes[0].ms == waiting else percent(causes[0].ms / waiting)
    return f"{start} It waited for {lapse(waiting)}, {part} of it because of {causes[0].text}."
