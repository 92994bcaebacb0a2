"""The engine's data as sentences, so that the command line and the dashboard say the same thing."""

from functools import lru_cache
from typing import Any, Final, assert_never

from msgspec.structs import asdict

from yarnsim.analysis.phrases import counted
from yarnsim.formats.units import format_amount, format_bytes, format_duration, format_resources
from yarnsim.model import steps
from yarnsim.model.states import Blocked, Event, Verdict

_EVENTS: Final = {
    "accepted": "{app} is accepted into {queue}",
    "rejected": "{app} is rejected",
    "granted": "{container} is granted on {node}: {resources}",
    "completed": "{container} completes",
    "reserved": "{app} reserves {node}",
    "window": "{queue} opens a window of {size} under {policy}",
    "warned": "{container} is marked for preemption",
    "preempted": "{container} is preempted",
    "lost": "{container} is lost with its node",
    "released": "{container} is given back",
    "task_started": "{container} runs task {task} of stage {stage}",
    "task_reads": "task {task} of {app}, stage {stage}, fetches {bytes_moved}; locality: {locality}",
    "run_failed": "task {task} of {app}, stage {stage}, fails on {node}",
    "task_ended": "task {task} of {app}, stage {stage}, ends: {outcome}",
    "blocked": "stage {stage} of {app} is blocked",
    "unblocked": "stage {stage} of {app} is no longer blocked",
    "planned": "{app} plans {tasks} tasks",
    "task_moved": "task {task} of {app}, stage {stage}, moves from {from} to {to}",
    "dataset_stored": "the dataset {dataset} of {bytes} is stored on {nodes}",
    "node_resized": "{node} now has {resources}",
    "node_draining": "{node} begins to drain",
    "node_saving": "{node} is empty, and saves {bytes}",
    "node_drained": "{node} has drained, and leaves",
    "restarted": "{app} lost its AM and restarts",
    "finished": "{app} finishes",
    "failed": "{app} fails",
    "moved": "{app} moves to {queue}",
    "move_refused": "{app} cannot move",
    "reload_refused": "the queue file is refused",
    "queue": "{queue} uses {used}; demand {demand}; fair share {fair_share}; steady share {steady_share}",
}


def describe_blocked(blocked: Blocked) -> str:
    """Why an app cannot have its next container. The app is "it"."""
    owner, unit = blocked.owner, blocked.unit
    needed, limit = (format_amount(unit, amount) for amount in (blocked.needed, blocked.limit))
    match blocked.rule:
        case "user_apps":
            return f"the user {owner} is at the limit of {blocked.limit} running apps (max_apps)"
        case "queue_apps":
            return f"{owner} is at its limit of {blocked.limit} running apps (max_apps)"
        case "am_share":
            return f"with its AM, the AMs of {owner} would hold {needed}, and may hold {limit} (max_am_share)"
        case "queue_max":
            return f"with its next container, {owner} would hold {needed}, over its maximum of {limit} (max)"
        case "node_size" if not unit:
            return "the cluster has no nodes"
        case "node_size":
            return f"no node is large enough for its next container: it needs {needed}, and {owner} has {limit}"
        case "no_room":
            return f"no node has room for its next container: it needs {needed}, and {owner} has {limit} free"
        case "reserved":
            return f"{owner} is reserved for another app"
        case "locality":
            return "it waits for a node near its data"
        case "no_host":
            return f"no node could host the tasks of its stage {owner}"
        case "data":
            return f"it waits for the dataset {owner}"
        case "no_ask":
            return "it asks for nothing more"
        case _:
            assert_never(blocked.rule)


def describe_event(event: Event) -> str:
    """What happened, without its time."""
    kind = event["event"]
    if kind not in _EVENTS:
        return " ".join([kind, *(f"{key}={_value(event[key])}" for key in event if key not in ("t", "event"))])
    if kind == "granted":
        event = event | {"resources": _size(*event["resources"].items())}
    elif kind != "completed":
        event = {key: format_bytes(value) if key.startswith("bytes") else _value(value) for key, value in event.items()}
    sentence = _EVENTS[kind].format_map(event)
    return f"{sentence}: {event['reason']}" if event.get("reason") else sentence


@lru_cache(maxsize=4096)
def _size(*amounts: tuple[str, int]) -> str:
    """A run has millions of containers, but few sizes."""
    return format_resources(dict(amounts))


def describe_step(step: steps.Step) -> str:
    match step:
        case steps.AddNode():
            return f"add the node {step.node} in {step.rack}: {format_resources(step.resources)}"
        case steps.RemoveNode():
            return f"remove the node {step.node}"
        case steps.ResizeNode():
            return f"resize the node {step.node} to {format_resources(step.resources)}"
        case steps.DrainNode():
            limit = "" if step.timeout is None else f", within {format_duration(step.timeout)}"
            return f"drain the node {step.node}{limit}"
        case steps.AddDataset():
            held = f" on {', '.join(step.nodes)}" if step.nodes else ""
            return f"store the dataset {step.name} of {format_bytes(step.size)}{held}"
        case steps.SetNetwork():
            return f"set the bandwidth to {format_bytes(step.bandwidth)}/s"
        case steps.Submit():
            tasks = f", with {counted(sum(stage.count for stage in step.stages), 'task')}" if step.stages else ""
            return f"{step.user} submits {step.app} to {step.queue}{tasks}"
        case steps.Ask():
            near = f", near {', '.join(step.on)}" if step.on else ""
            return f"{step.app} asks for {counted(step.count, 'container')} of {format_resources(step.resources)}{near}"
        case steps.Heartbeat():
            done = f", and reports {', '.join(step.finished)} as done" if step.finished else ""
            return f"{step.node} heartbeats{done}"
        case steps.Update():
            return "update demand and fair shares"
        case steps.Advance():
            return f"move the clock to {format_duration(step.until)}, without heartbeats"
        case steps.Run():
            return "run to the end" if step.until is None else f"run until {format_duration(step.until)}"
        case steps.Move():
            return f"move {step.app} to {step.queue}"
        case steps.Finish():
            return f"finish {step.app}"
        case steps.Reload():
            return "reload the queues" + (f" from a file that is refused: {step.problem}" if step.problem else "")
        case steps.SetTradeoff():
            return f"set the tradeoff to {step.value:g}"
        case steps.Mark():
            return "mark the start or the end of the time that the summary covers"
        case steps.Show():
            return "show the queues"
    given = {key: value for key, value in asdict(step).items() if value is not None}
    return f"{step.__struct_config__.tag} {_facts(given)}".rstrip()


def describe_verdict(verdict: Verdict) -> str:
    """One line if the expectation was met; otherwise also what was expected and what was found."""
    heading = f"{verdict.subject} at {format_duration(verdict.t)}"
    if verdict.passed:
        return f"{heading}: as expected"
    lines = [f"{heading}: not as expected"]
    for key, expected in verdict.expected.items():
        actual = verdict.actual.get(key)
        if expected == actual:
            continue
        for side, value in (("expected", expected), ("actual", actual)):
            if isinstance(value, list | tuple) and value:
                lines += [f"  {side} {key}:", *(f"    {_facts(event)}" for event in value)]
            else:
                lines.append(f"  {side:8} {key}: {_value(value)}")
    return "\n".join(lines)


def _facts(facts: dict[str, Any]) -> str:
    return "; ".join(f"{key}: {_value(value)}" for key, value in facts.items())


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return format_resources(value)
    if isinstance(value, list | tuple):
        return ", ".join(f"({_facts(item)})" if isinstance(item, dict) else str(item) for item in value) or "none"
    return str(value)
