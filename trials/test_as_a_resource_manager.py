"""yarn-api-client reads a run, and a real ResourceManager on loopback that is in the same state."""

from yarn_api_client import ResourceManager

from support.cluster_answers import answers_of, assert_alike, client_of_the_same_state
from support.resource_manager import real_resource_manager
from support.serving import Server


def test_the_answers_are_alike(tmp_path):
    with real_resource_manager() as url:
        hadoop = answers_of(ResourceManager([url]))
    with Server(tmp_path) as server:
        assert_alike(answers_of(client_of_the_same_state(server)), hadoop)
