"""Small scripts for the tests of explanations."""

import json
import shlex

from support.commands import call
from support.inputs import load
from yarnsim.simulation import inspection
from yarnsim.simulation.observer import EventBuffer
from yarnsim.simulation.player import Player

SMALL = "1 GiB, 1 vcore"
TO_THE_END = {"op": "run"}


def nodes(count=1, size="8 GiB, 8 vcores"):
    return [{"op": "add_node", "node": f"n{number + 1}", "resources": size} for number in range(count)]


def job(name, queue, count=1, size=SMALL, duration="30s", **more):
    stages = [{"count": count, "resources": size, "duration": duration}]
    return {"op": "submit", "app": name, "queue": queue, "stages": stages, **more}


def until(time):
    return {"op": "run", "until": time}


def script(queues, *steps, site=None):
    """The queue file is YAML or XML. Steps may come in lists."""
    flat = [each for step in steps for each in (step if isinstance(step, list) else [step])]
    name = "q.xml" if queues.startswith("<") else "q.yaml"
    files = {name: queues} | ({} if site is None else {"site.xml": site})
    return load(f"steps: {json.dumps(flat)}", files, queues=name, site=site and "site.xml")


def command(line):
    return call(*shlex.split(line))


def played(scenario):
    """The apps at the end, by name, and the events."""
    events = []
    buffer = EventBuffer(events.extend)
    player = Player(scenario, [buffer])
    player.play()
    buffer.flush()
    return {app.name: app for app in inspection.app_states(player.simulation)}, events
