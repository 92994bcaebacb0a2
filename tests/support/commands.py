"""Calling the command line within the test's process."""

import gc
import logging

import pytest
from click.testing import CliRunner

from yarnsim.cli.main import cli


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def call(*arguments):
    """Undoes what a command sets for the whole process."""
    handlers = logging.root.handlers[:]
    try:
        return CliRunner().invoke(cli, [str(argument) for argument in arguments], catch_exceptions=False)
    finally:
        gc.enable()
        logging.root.handlers[:] = handlers
