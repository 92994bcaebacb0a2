"""Hadoop's own ResourceManager on loopback, and what it was recorded to do under each of its schedulers."""

import json
import os
import select
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import pytest

ORACLE = Path(__file__).parents[2] / "oracle"
QUEUES = ORACLE / "resourcemanager" / "fair-scheduler.xml"
# By the scheduler's class and the app's name: its state, and how many containers it holds.
APPS_BY_SCHEDULER = json.loads(Path(__file__).with_name("apps_by_scheduler.json").read_text())


@contextmanager
def real_resource_manager(*scheduler):
    """Yields its address. Only trials may use it: it needs Java, and takes 20 s to start."""
    if not (shutil.which("java") and shutil.which("mvn")):
        pytest.skip("needs JDK 25 and Maven")
    command = [ORACLE / "serve", "0", *scheduler]
    with patch.dict(os.environ, no_proxy="127.0.0.1"), subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            assert select.select([server.stdout], [], [], 300)[0], "the ResourceManager was not ready in five minutes"
            address = server.stdout.readline().decode().strip()
            assert address.startswith("http://127.0.0.1:")
            yield address
        finally:
            server.terminate()
