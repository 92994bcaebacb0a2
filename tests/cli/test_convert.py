"""yarnsim convert"""

import subprocess
import sys

import pytest

QUEUES = "scheduler:\n  preemption: true\nroot:\n  queues:\n    a:\n      max: 4 GiB, 2 vcores\n"
OTHER_SITE = "<configuration><property><name>yarn.log.dir</name><value>/logs</value></property></configuration>"


@pytest.fixture
def convert(tmp_path):
    (tmp_path / "queues.yaml").write_text(QUEUES)

    def call(*arguments, piped=None):
        command = [sys.executable, "-P", "-c", "from yarnsim.cli.main import main; main()", "convert", *arguments]
        return subprocess.run(command, cwd=tmp_path, input=piped, capture_output=True, text=True, check=False)

    return call


def test_there_and_back(convert, tmp_path):
    (tmp_path / "queues.yaml").write_text("tradeoff: 0.5\n" + QUEUES)
    there = convert("queues.yaml", "fs.xml")
    assert (there.returncode, there.stdout) == (0, "Wrote fs.xml\nWrote yarn-site.xml\n")
    assert "tradeoff is left out" in there.stderr
    assert "add --site yarn-site.xml" in convert("fs.xml", "back.yaml").stderr
    assert convert("fs.xml", "back.yaml", "--site", "yarn-site.xml").stderr == ""
    assert (tmp_path / "back.yaml").read_text() == QUEUES


def test_its_own_site_file_is_brought_up_to_date(convert, tmp_path):
    convert("queues.yaml", "fs.xml")
    (tmp_path / "queues.yaml").write_text("scheduler: {size_based_weight: true}")
    assert convert("queues.yaml", "other.xml").returncode == 2
    assert convert("queues.yaml", "fs.xml").returncode == 0
    assert "sizebasedweight" in (tmp_path / "yarn-site.xml").read_text()


def test_another_site_file_is_replaced_only_by_force(convert, tmp_path):
    site = tmp_path / "yarn-site.xml"
    site.write_text(OTHER_SITE)
    refused = convert("queues.yaml", "fs.xml")
    assert (refused.returncode, site.read_text(), (tmp_path / "fs.xml").exists()) == (2, OTHER_SITE, False)
    assert "--force" in refused.stderr
    (tmp_path / "plain.yaml").write_text("root: {queues: {a: {}}}")
    assert "Kept yarn-site.xml" in convert("plain.yaml", "fs.xml").stdout
    assert site.read_text() == OTHER_SITE
    assert convert("queues.yaml", "fs.xml", "--force").returncode == 0
    assert "preemption" in site.read_text()


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("queues.yaml", "is an input"),
        ("a.txt", "must end in"),
        ("yarn-site.xml", "allocation file"),
        ("no/a.xml", "written"),
    ],
)
def test_refusal(convert, tmp_path, target, cause):
    refused = convert("queues.yaml", target)
    assert refused.returncode == 2
    assert cause in refused.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("queues.yaml", QUEUES)]


@pytest.mark.parametrize("text", ["root: {queues: {piped: {weight: 3}}}", "job,submit,duration\npiped,0,5s\n"])
def test_a_pipe(convert, tmp_path, text):
    assert convert("/dev/stdin", "out.yaml", piped=text).returncode == 0
    assert "piped" in (tmp_path / "out.yaml").read_text()
