"""Runs the blocks of a Markdown page in order, in a folder that has the examples and the example cluster's files.

sh        Must succeed.
console   Each `$ command` must print what follows it, where `...` stands for any text.
python    Must not raise.
pycon     A doctest.
yaml      Is saved, if its first line is a comment with a file's name.

A comment above a block can say `<!-- slow -->`, which leaves it to the trials, or `<!-- not run -->`.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

PROJECT = Path(__file__).parents[2]
PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]
DASHBOARD = "http://127.0.0.1:8050"

# All else would install, serve for ever or call another machine. Of that, only the spelling is checked.
_RUNNABLE = re.compile(r"yarnsim (?!serve|import|.*--dask)|cd |diff |mkdir |(api=|curl )(http://127\.0\.0\.1:|\$api/)")
_PATIENT_CURL = 'curl() { command curl -fsS --noproxy "*" --retry 30 --retry-delay 1 --retry-all-errors "$@"; }\n'


class Block(NamedTuple):
    place: str
    language: str
    text: str
    mark: str

    @property
    def is_quick(self):
        return self.language in ("console", "pycon", "yaml") and not self.mark and DASHBOARD not in self.text

    def commands(self):
        """Each with the output that is shown."""
        text = re.sub(r"\\\n\s*", "", self.text)
        if self.language == "console":
            return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE)
        return [(line, "") for line in text.splitlines() if line.strip()] if self.language == "sh" else []


def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text())


def blocks(page):
    parsed = tokens(page)
    for before, token in zip([None, *parsed], parsed, strict=False):
        if token.type == "fence":
            mark = before and re.match(r"<!-- (slow|not run)", before.content)
            yield Block(f"{page.name}:{token.map[0] + 1}", token.info, token.content, mark[1] if mark else "")


def furnish(folder):
    shutil.copytree(PROJECT / "examples", folder / "examples")
    shutil.copytree(PROJECT / "examples" / "cluster", folder, dirs_exist_ok=True)
    shutil.copy(PROJECT / "queues.yaml", folder)


def run(block, names):
    """In the current folder. `names`: what the page's Python has defined so far."""
    if block.language == "yaml" and (name := re.match(r"# (\S+\.yaml)\n", block.text)):
        Path(name[1]).write_text(block.text)
    elif block.language == "python":
        exec(compile(block.text, block.place, "exec"), names)
    elif block.language == "pycon":
        test = doctest.DocTestParser().get_doctest(block.text, names, block.place, None, 0)
        assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test, clear_globs=False).failed, block.place
        names.update(test.globs)
    elif block.language == "sh":
        done = _shell(_PATIENT_CURL + "\n".join(line for line, _ in block.commands() if _RUNNABLE.match(line)))
        assert done.returncode == 0, f"{block.place}\n{done.stdout}"
    elif block.language == "console":
        for command, shown in block.commands():
            assert _RUNNABLE.match(command), f"{block.place}: the output of `{command}` cannot be checked"
            if command.startswith("cd "):
                os.chdir(command.removeprefix("cd "))
            else:
                printed = _shell(command).stdout
                is_as_shown = doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS)
                assert is_as_shown, f"{block.place}: `{command}` prints\n{printed}"


def _shell(script):
    own = {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "XDG_CACHE_HOME": str(Path("cache").resolve()),
    }
    environment = {name: value for name, value in os.environ.items() if not name.startswith("YARNSIM_")} | own
    return subprocess.run(
        ["bash", "-ec", script], env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
