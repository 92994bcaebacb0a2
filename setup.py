"""Compiles the engine with mypyc. Nearly all else about the package is in pyproject.toml."""

import sys
from pathlib import Path

from setuptools import Extension, find_namespace_packages, setup

COMPILED_PACKAGES = ("yarnsim/scheduler", "yarnsim/simulation")
COMPILER_FLAGS = (
    "-ffp-contract=off",  # fused multiply-adds would round unlike Java
    "--param=max-inline-insns-auto=90",  # the error paths that mypyc adds make small functions look large
)


def extensions() -> list[Extension]:
    if "bdist_wheel" not in sys.argv:  # an editable install stays interpreted
        return []
    from mypyc.build import mypycify

    sources = sorted(str(path) for package in COMPILED_PACKAGES for path in Path(package).rglob("[!_]*.py"))
    compiled: list[Extension] = mypycify(
        ["--config-file=", "--follow-imports=silent", "--ignore-missing-imports", *sources],
        group_name="yarnsim.engine",
        debug_level="0",
    )
    for extension in compiled:
        extension.optional = True  # without a C compiler the same code runs interpreted
        extension.extra_compile_args = [*extension.extra_compile_args, *COMPILER_FLAGS]
    return compiled


def packages() -> list[str]:
    found = [name for folder in (".", "web") for name in find_namespace_packages(folder, include=["yarnsim*"])]
    return [*found, "yarnsim.examples"]  # examples/, which no search would find under that name


setup(packages=packages(), ext_modules=extensions(), options={"build_ext": {"parallel": True}})
