import json
from io import BytesIO

import pytest

from support.inputs import refusal
from yarnsim.formats.contents import Input
from yarnsim.formats.traces import json_stream


def objects(text, wrapping=()):
    return list(json_stream.objects(Input(name="in", stream=BytesIO(text.encode()), seed=0, assume={}), wrapping))


@pytest.mark.parametrize("chunk", [1, 5000, 2**20])
def test_objects_and_their_lines_do_not_depend_on_where_chunks_end(monkeypatch, chunk):
    monkeypatch.setattr(json_stream, "_CHUNK_BYTES", chunk)
    records = [{"n": number, "text": "é}\n" * (number * 37 % 3000), "list": [True] * number} for number in range(90)]
    text = '\ufeff{"apps": {"app": [\n' + ",\n".join(json.dumps(each, ensure_ascii=False) for each in records) + "]}}"
    assert objects(text + " " * 20_000, ("apps", "app")) == list(enumerate(records, start=2))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a": 1}\n{\n"a": 1 // one\n}', "in:3: not valid JSON: expecting ',' delimiter"),
        ('{"a": 1}\n{"a": tr', "in:2: the file is cut short"),
        ('{"a": 1}\n{"a": "tr', "in:2: the file is cut short"),
        ('[{"a": 1},\n', "in:2: the file is cut short"),
        ('{"a": 1}\n7', "in:2: not valid JSON: expected an object"),
        ('{"a": ' * 100_000, "in:1: the JSON is nested too deeply"),
    ],
    ids=range(6),
)
def test_bad_json_gives_its_line(text, message):
    assert refusal(objects, text).startswith(message)


def test_one_record_is_bounded(monkeypatch):
    monkeypatch.setattr(json_stream, "MAX_RECORD_BYTES", 2**20)
    assert refusal(objects, '{"a": "' + "x" * 2**23) == "in:1: one record is larger than 1 MiB"
