"""Compiles the engine with mypyc. Nearly all else about the package is in pyproject.toml."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from setuptools import Extension, find_namespace_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

COMPILED_PACKAGES = ("yarnsim/scheduler", "yarnsim/simulation")
# At 3 the engine is no faster, and takes a third longer to compile. 0 is for trying out the build.
OPTIMIZATION = os.environ.get("MYPYC_OPT_LEVEL", "2")
COMPILER_FLAGS = (
    "-ffp-contract=off",  # fused multiply-adds would round unlike Java
    "--param=max-inline-insns-auto=90",  # the error paths that mypyc adds make small functions look large
    "-fomit-frame-pointer",  # Python's own flags may keep it, for profilers
    "-Wno-all",  # on a file this long, looking for misleading indentation takes half a minute
    "-w",  # nobody can act on a warning about generated code, so none should fail the build
)
# The engine is one C file. With this, the compiler splits the work on it among all cores.
ALL_CORES = "-flto=auto"


def extensions() -> list[Extension]:
    """The engine, and then a stub for each of its modules."""
    if "bdist_wheel" not in sys.argv:  # an editable install stays interpreted
        return []
    from mypyc.build import mypycify

    sources = sorted(str(path) for package in COMPILED_PACKAGES for path in Path(package).rglob("[!_]*.py"))
    compiled: list[Extension] = mypycify(
        ["--config-file=mypyc.ini", *sources],
        group_name="yarnsim.engine",
        opt_level=OPTIMIZATION,
        debug_level="0",
    )
    for extension in compiled:
        extension.extra_compile_args = [*extension.extra_compile_args, *COMPILER_FLAGS]
    return compiled


class BuildEngine(build_ext):
    """All or nothing. Without a C compiler the same code runs interpreted, but a stub without the engine would not."""

    compiler: Any

    def build_extensions(self) -> None:
        try:
            if self._can_link_with(ALL_CORES):
                engine = self.extensions[0]
                engine.extra_compile_args.append(ALL_CORES)
                engine.extra_link_args = engine.extra_compile_args
            super().build_extensions()
        except (OSError, BaseError, CCompilerError) as error:
            self.warn(f"the engine stays interpreted, as it cannot be compiled: {error}")
            for extension in self.extensions:
                Path(self.get_ext_fullpath(extension.name)).unlink(missing_ok=True)

    def _can_link_with(self, flag: str) -> bool:
        Path(self.build_temp).mkdir(parents=True, exist_ok=True)
        trial = [*self.compiler.linker_so, flag, "-o", Path(self.build_temp, "trial.so"), "-x", "c", "-"]
        return subprocess.run(trial, input=b"int f(void) { return 0; }", capture_output=True).returncode == 0


def packages() -> list[str]:
    found = [name for folder in (".", "web") for name in find_namespace_packages(folder, include=["yarnsim*"])]
    return [*found, "yarnsim.examples"]  # examples/, which no search would find under that name


setup(
    packages=packages(),
    ext_modules=extensions(),
    cmdclass={"build_ext": BuildEngine},
    options={"build_ext": {"parallel": True}},
)
