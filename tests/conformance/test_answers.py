"""Random cases against the answers that Hadoop's own FairScheduler gave. `make answers` records them."""

import pytest

from case_files import ANSWER
from compare import EVENTS, first_difference
from generate import write_random_case
from in_process import answer_of, events_of, files_of, scenario_of
from random_world import FAMILIES
from support.recorded_cases import cases


@pytest.mark.parametrize("family", FAMILIES)
def test_the_events_are_hadoops(family):
    members = {name: files for name, files in cases().items() if name.startswith(f"{family}-")}
    found = {name: first_difference(answer_of(files), events_of(scenario_of(files))) for name, files in members.items()}
    assert len(found) >= 30
    assert {name: difference for name, difference in found.items() if difference} == {}


def test_the_cases_have_every_kind_of_event():
    assert {event["event"] for files in cases().values() for event in answer_of(files)} == EVENTS


@pytest.mark.parametrize("family", FAMILIES)
def test_the_cases_are_those_of_todays_generator(family, tmp_path):
    write_random_case(tmp_path, family, 1)
    recorded = {name: content for name, content in cases()[f"{family}-1"].items() if name != ANSWER}
    assert files_of(tmp_path) == recorded, "run `make answers`"


def test_the_comparison_sees_a_changed_missing_or_extra_event():
    one, two = {"t": 0, "event": "accepted", "app": "a"}, {"t": 1, "event": "finished", "app": "a"}
    assert first_difference([one, two], [one | {"more": 1}, {"event": "completed"}, two]) is None
    for ours in ([one, two | {"t": 2}], [one], [one, two, two]):
        assert first_difference([one, two], ours)
