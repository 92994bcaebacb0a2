from http.client import HTTPConnection

import pytest

from support.serving import QUEUES, SHORT
from yarnsim.model.limits import MAX_EDITED_BYTES, MAX_UPLOAD_BYTES


def test_an_upload_past_the_limit_is_refused_before_it_is_sent(server):
    connection = HTTPConnection(server.url.removeprefix("http://"))
    headers = {"Content-Length": MAX_UPLOAD_BYTES + 1, "Content-Type": "multipart/form-data; boundary=x"}
    connection.request("POST", "/api/runs", headers=headers)
    response = connection.getresponse()
    assert (response.status, b"64 MiB" in response.read()) == (413, True)
    connection.close()


def test_so_is_one_of_unstated_length_and_one_of_too_many_files(server):
    chunks = (b" " * 2**20 for _ in range(MAX_UPLOAD_BYTES // 2**20 + 1))
    for body in ({"data": chunks}, {"files": [("files", (f"f{number}", "")) for number in range(1001)]}):
        response = server.request("POST", "/api/runs", **body)
        assert (response.status_code, "64 MiB, in at most 1,000 files" in response.text) == (413, True)


@pytest.mark.parametrize(
    ("path", "body", "words"),
    [
        ("/queue-file/review", {"text": "#" * (MAX_EDITED_BYTES + 1)}, "text has more than 2,097,152 characters"),
        ("/scripts", {"text": "[]", "files": dict.fromkeys(map(str, range(51)), "")}, "files has more than 50 entries"),
        ("/runs", {"example": "weights", "name": "x" * 201}, "name has more than 200 characters"),
        ("/runs", {"example": "office-day", "nodes": 10**7}, "between 1 and 100,000"),
        ("/sweeps", {"example": "four-types", "vary": "tradeoff=1..0:0.00001"}, "more than 10,000 values"),
    ],
    ids=["text", "files", "name", "nodes", "points"],
)
def test_the_limit_that_a_request_is_past_is_named(server, path, body, words):
    assert words in server.post(path, body, status=400)["error"]


def test_a_nul_never_reaches_the_database(server):
    """PostgreSQL cannot store one in a text."""
    base = server.get("/queue-file")["base"]
    for method, path, body in (
        ("PATCH", "/runs/1", {"name": "a\0b"}),
        ("POST", "/runs", {"workload": {"name": "a\0b", "text": SHORT}}),
        ("PUT", "/queue-file", {"text": QUEUES, "base": base, "note": "a\0b"}),
        ("POST", "/runs", {"workload": {"name": "w", "text": f'{SHORT}queues: "a\\0b"'}}),
        ("POST", "/sweeps", {"example": "a\0b"}),
        ("POST", "/sweeps", {"example": "four-types", "vary": "a\0b=1"}),
    ):
        server.api(method, path, body, status=400)
