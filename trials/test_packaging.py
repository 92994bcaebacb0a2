"""A wheel and an install from git, each in a fresh environment, with and without a C compiler.

It fetches the dependencies with pip. To save time the engine is compiled without optimization, unless
$MYPYC_OPT_LEVEL says otherwise; `make test` covers the optimized build.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from support.serving import REPOSITORY, Server, eventually

PACKAGED = {"yarnsim": "yarnsim", "examples": "yarnsim/examples", "web/yarnsim_web": "yarnsim_web"}
HADOOPS_ANSWERS = [
    REPOSITORY / "tests/conformance/test_answers.py::test_the_events_are_hadoops",
    REPOSITORY / "tests/scheduler/test_quirks.py",
]
# The examples use what Hadoop has no answer to, so the builds are held against each other.
DIGESTS = """
from importlib.resources import files
import yarnsim

for path in sorted(files("yarnsim.examples").glob("*.yaml")):
    if "." not in path.stem:
        player = yarnsim.Player(yarnsim.load(path).scenario)
        player.play_until(1_800_000)
        print(path.name, player.simulation.granted, player.simulation.digest)
"""


def run(*command, cwd, **settings):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "YARNSIM_"))}
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=environment | settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """A repository of the checkout as it stands, committed or not."""
    folder = tmp_path_factory.mktemp("sources")
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=REPOSITORY).splitlines():
        if (REPOSITORY / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(REPOSITORY / name, folder / name)
    git = ["git", "-c", "user.name=trial", "-c", "user.email=trial@localhost", "-c", "commit.gpgsign=false"]
    for action in (["init"], ["add", "."], ["commit", "--message=Try the packaging"]):
        run(*git, *action, cwd=folder)
    return folder


def install(route, build, sources, folder):
    """Returns the environment's folder of programs."""
    run(sys.executable, "-m", "venv", "venv", cwd=folder)
    programs = folder / "venv/bin"
    settings = {"MYPYC_OPT_LEVEL": os.environ.get("MYPYC_OPT_LEVEL", "0")}
    if build == "interpreted":
        (programs / "git").symlink_to(shutil.which("git"))
        settings |= {"PATH": str(programs), "CC": "cc"}  # of which there is none on that path
    elif not shutil.which("cc"):
        pytest.skip("there is no C compiler")
    wanted = f"git+{sources.as_uri()}"
    if route == "wheel":
        shutil.copytree(sources, folder / "checkout")
        run(programs / "pip", "wheel", "--no-deps", "./checkout", cwd=folder, **settings)
        shutil.rmtree(folder / "checkout")
        [wanted] = folder.glob("*.whl")
    run(programs / "pip", "install", "--no-compile", wanted, cwd=folder, **settings)
    return programs


def check_every_file_is_inside(sources, programs):
    [site] = programs.parent.glob("lib/*/site-packages")
    files = [
        (path, Path(site, there, path.relative_to(sources / here)))
        for here, there in PACKAGED.items()
        for path in (sources / here).rglob("*")
    ]
    assert [str(source) for source, installed in files if not installed.exists()] == []


def check_commands(programs, folder):
    yarnsim = programs / "yarnsim"
    run(yarnsim, "init", "starter", cwd=folder)
    assert re.search(r"Apps +(\d+) of \1 finished", run(yarnsim, "run", "workload.yaml", cwd=folder / "starter"))
    assert "nightly/4 is granted" in run(yarnsim, "replay", "script.yaml", cwd=folder / "starter")
    run(yarnsim, "run", "workload.yaml", "--report", "run.html", cwd=folder / "starter")


def check_dashboard(programs, folder):
    with Server(folder / "starter", program=["env", "--unset=PYTHONPATH", programs / "yarnsim"]) as server:
        eventually(lambda: server.get("/runs/live")["containers"])
        files = re.findall(r'(?:src|href)="(/[^"]+\.(?:js|css|svg)[^"]*)"', server.request("GET", "/").text)
        assert files and all(server.request("GET", path).ok for path in files)
        example = server.post("/runs", {"example": "failures"})
        server.wait(f"/runs/{example['id']}", "finished")
        assert server.press_ctrl_c() == 0
        assert (server.log, server.family()) == ("", {})


@pytest.mark.parametrize("build", ["compiled", "interpreted"])
@pytest.mark.parametrize("route", ["wheel", "git"])
def test_a_fresh_install_works(sources, tmp_path, route, build):
    programs = install(route, build, sources, tmp_path)
    assert run(programs / "yarnsim", "--version", cwd=tmp_path).endswith(f"({build})\n")
    check_every_file_is_inside(sources, programs)
    check_commands(programs, tmp_path)
    check_dashboard(programs, tmp_path)

    here = subprocess.run([sys.executable, "-Pc", DIGESTS], capture_output=True, text=True, check=True).stdout
    assert here.count("\n") > 8
    assert run(programs / "python", "-c", DIGESTS, cwd=tmp_path) == here
    run(programs / "pip", "install", "--no-compile", "pytest", cwd=tmp_path)
    print(run(programs / "pytest", "-q", "-p", "no:cacheprovider", *HADOOPS_ANSWERS, cwd=tmp_path).splitlines()[-1])


def test_a_compiler_that_fails_on_the_engine_alone_leaves_it_interpreted(sources, tmp_path):
    """As one may for lack of memory. The stubs of the engine's modules would then hide their sources."""
    compiler = tmp_path / "cc"
    compiler.write_text(
        '#!/bin/sh\ncase "$*" in *__native*) exit 1;; esac\nwhile [ "$1" != -o ]; do shift; done\n: > "$2"\n'
    )
    compiler.chmod(0o755)
    shutil.copytree(sources, tmp_path / "checkout")
    run(
        sys.executable,
        "-m",
        "pip",
        "wheel",
        "--no-deps",
        "--no-build-isolation",
        "./checkout",
        cwd=tmp_path,
        CC=str(compiler),
    )
    names = ZipFile(next(tmp_path.glob("*.whl"))).namelist()
    assert "yarnsim/scheduler/heartbeat.py" in names
    assert [name for name in names if name.endswith(".so")] == []
