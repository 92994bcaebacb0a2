"""A quick part of the trials of limits, extreme numbers and fuzzing."""

import pytest
from msgspec import inspect as types

from support import extremes, samples
from support.fuzzing import fuzz_file, fuzz_option
from support.inputs import load, refusal, steps_of
from support.oversized import EXCESSES
from yarnsim.formats.readers import READERS, recognise
from yarnsim.model.steps import Submit


@pytest.mark.parametrize("excess", [each for each in EXCESSES if not each.is_large], ids=str)
def test_input_past_a_limit_is_refused(excess):
    excess.try_it(seconds=10)


def test_every_format_has_a_sample():
    assert [recognise(text.encode(), "in") for text in samples.TRACES.values()] == list(samples.TRACES)
    assert samples.TRACES.keys() == READERS.keys()


def numeric_fields(kind, field, seen):
    if isinstance(kind, types.IntType | types.FloatType):
        yield field
    elif isinstance(kind, types.StructType) and kind.cls not in seen:
        seen.add(kind.cls)
        for each in kind.fields:
            yield from numeric_fields(each.type, extremes.name_of(kind, each), seen)
    inner = (getattr(kind, name) for name in ("type", "item_type", "value_type") if hasattr(kind, name))
    for each in (*inner, *getattr(kind, "types", ())):
        yield from numeric_fields(each, field, seen)


def test_every_numeric_field_of_the_model_is_in_a_document_and_has_bounds():
    places = [place for _, found in extremes.documents_and_places() for place in found]
    assert {field for root in extremes.ROOTS for field in numeric_fields(root, (), set())} == {p.field for p in places}
    assert {place.field[1] for place in places if place.kind.le is None} == {"seed"}  # which is only hashed


def test_a_number_outside_its_range_is_refused_with_its_line():
    for case in list(extremes.past_the_edges())[::7]:
        assert refusal(load, case.files["in"]).split(":")[1].isdigit(), case.label


@pytest.mark.parametrize("sample", samples.SAMPLES, ids=lambda sample: sample.label)
def test_a_damaged_file_is_refused_or_sound(sample):
    assert fuzz_file(sample, 0, change=lambda content, random: content)
    for seed in range(40):
        fuzz_file(sample, seed)


def test_a_damaged_option_is_refused_or_sound():
    assert {fuzz_option(seed) for seed in range(100)} == {True, False}


@pytest.mark.parametrize(
    ("form", "old", "new", "cause"),
    [
        ("synth", '"class_weight": 1', '"class_weight": Infinity', "class_weight: a weight is too large"),
        ("rm-log", "finishTime=16", "finishTime=166", "100 years"),
        ("rm-apps", '"vcoreSeconds": 700', '"vcoreSeconds": -700', "the vcore-seconds are negative"),
        ("elektron", '"A": 50', '"": 50', "class_to_watts"),
    ],
)
def test_an_impossible_value_in_a_trace_is_named(form, old, new, cause):
    assert cause in refusal(load, samples.TRACES[form].replace(old, new))


def test_an_application_summary_may_follow_other_text_without_a_space():
    assert load(samples.TRACES["rm-log"].replace("INFO ", "INFO")).scenario == load(samples.TRACES["rm-log"]).scenario


def test_half_of_an_escaped_character_becomes_a_question_mark():
    text = samples.TRACES["rumen"].replace("ana", r"\ud83d\ude42 \ud83d")
    assert steps_of(load(text), Submit)[0].user == "🙂 ?"


def test_a_message_quotes_only_the_ends_of_a_long_value():
    message = refusal(load, f"jobs: [{{name: a, submit: {'x' * 10**5}}}]")
    assert len(message) < 2000
    assert message.endswith("is not a duration such as 500ms, 30s, 1h30m or 2d")
