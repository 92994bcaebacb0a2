import bz2
import gzip
import lzma
import os

import pytest

from support.inputs import refusal
from yarnsim.formats.source import LocalFiles, Overlaid, Uploaded


def test_a_missing_file_names_the_nearest(tmp_path):
    (tmp_path / "queues.yaml").touch()
    assert refusal(LocalFiles().read, f"{tmp_path}/queus.yml").endswith("no such file; did you mean 'queues.yaml'?")


def test_what_is_not_a_file_is_refused(tmp_path):
    (tmp_path / "file").touch()
    assert "cannot be read" in refusal(LocalFiles().read, str(tmp_path))
    assert "cannot be read" in refusal(LocalFiles().read, f"{tmp_path}/file/below")
    assert "no such file" in refusal(LocalFiles().read, f"{tmp_path}/no/folder")


def test_an_upload_sees_only_itself(tmp_path):
    (tmp_path / "other").write_text("on disk")
    files = Uploaded({"case/script": b"one", "shared": b"two"})
    assert files.read(files.beside("case/script", "../shared")) == b"two"
    assert "no such file" in refusal(files.read, files.beside("case/script", f"{tmp_path}/other"))


def test_a_pipe_can_be_read_twice():
    reading, writing = os.pipe()
    os.write(writing, b"once")
    os.close(writing)
    files = LocalFiles()
    assert [files.read(f"/dev/fd/{reading}") for _ in range(2)] == [b"once"] * 2
    os.close(reading)


def test_an_overlay_replaces_one_file():
    files = Overlaid(Uploaded({"a": b"old", "b": b"kept"}), "a", b"new")
    assert (files.read("a"), files.read("b")) == (b"new", b"kept")
    assert [files.exists(name) for name in "abc"] == [True, True, False]


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_compressed_files_are_read_within_the_limit(module):
    packed = module.compress(b"x" * 2**21)
    assert Uploaded({"f": packed}).read("f") == b"x" * 2**21
    assert "larger than 1 MiB" in refusal(Uploaded({"f": packed}).read, "f", limit=2**20)
    assert "damaged" in refusal(Uploaded({"f": packed[:-20]}).read, "f")
