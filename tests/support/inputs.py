"""Loading inputs from text."""

import pytest

from yarnsim.formats.config import load_config
from yarnsim.formats.loading import load_scenario
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.source import Uploaded
from yarnsim.model.errors import InputError
from yarnsim.model.steps import Submit


def upload(files):
    return Uploaded({name: text if isinstance(text, bytes) else text.encode() for name, text in files.items()})


def config_of(text):
    return load_config("queues.yaml", upload({"queues.yaml": text})).config


def load(text, beside=None, **options):
    """The file is called `in`, so that only its content can say what it is."""
    return load_scenario("in", upload({"in": text, **(beside or {})}), RunOptions(**options))


def steps_of(loaded, kind):
    return [step for step in loaded.scenario.steps if isinstance(step, kind)]


def submitted(loaded):
    """Each `submit` step, with its time."""
    now, found = 0, []
    for step in loaded.scenario.steps:
        now = getattr(step, "until", None) or now
        if isinstance(step, Submit):
            found.append((now, step))
    return found


def refusal(action, *arguments, **options):
    with pytest.raises(InputError) as caught:
        action(*arguments, **options)
    return str(caught.value)
