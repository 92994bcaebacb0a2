"""The recorded harm behind the `check` rule `other-scheduler`, against a real ResourceManager."""

import pytest
import requests

from support.resource_manager import APPS_BY_SCHEDULER, real_resource_manager


@pytest.mark.parametrize("scheduler", APPS_BY_SCHEDULER, ids=lambda name: name.rpartition(".")[2])
def test_hadoop_still_answers_as_recorded(scheduler):
    with real_resource_manager(scheduler) as url:
        apps = requests.get(f"{url}/ws/v1/cluster/apps", timeout=60).json()["apps"]["app"]
    found = {app["name"]: [app["state"], max(app["runningContainers"], 0)] for app in apps}
    assert found == APPS_BY_SCHEDULER[scheduler]
