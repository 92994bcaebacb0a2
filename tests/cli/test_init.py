import re
import shlex
from pathlib import Path

from support.commands import call, in_scratch_folder  # noqa: F401
from support.serving import REPOSITORY


def test_the_commands_that_the_starter_files_name_work_at_once(monkeypatch):
    assert "cd 'my cluster/new'" in call("init", "my cluster/new").stdout
    monkeypatch.chdir("my cluster/new")
    named = [line for path in Path().glob("*.yaml") for line in re.findall(r"#   yarnsim (.*)", path.read_text())]
    assert {line.split()[0] for line in named} == {"run", "replay", "why", "check", "compare", "serve"}
    results = {line: call(*shlex.split(line)) for line in named if not line.startswith("serve")}
    assert {line: result.stderr for line, result in results.items() if result.exit_code or result.stderr} == {}


def test_each_file_names_its_published_schema():
    assert call("init").exit_code == 0
    schemas = [
        re.match(r"# yaml-language-server: \$schema=(.*)\n", path.read_text())[1] for path in Path().glob("*.yaml")
    ]
    assert len(set(schemas)) == 5
    assert [name for name in schemas if Path(name).read_bytes() != (REPOSITORY / name).read_bytes()] == []


def test_nothing_is_written_beside_a_file_that_would_be_replaced():
    Path("script.yaml").write_text("mine")
    result = call("init")
    assert result.exit_code == 2
    assert result.stderr.startswith("Error: script.yaml: this exists already")
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"script.yaml": "mine"}
