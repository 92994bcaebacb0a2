"""Output files appear whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from yarnsim.model.errors import InputError, Location


def write_whole(name: str, content: bytes) -> None:
    with whole_file(name) as stream:
        stream.write(content)


def make_folder(name: str) -> None:
    try:
        Path(name).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot be made a folder: {error.strerror}", Location(name)) from None


def refuse_to_replace(out: Path, *inputs: str | None) -> None:
    if out.exists() and any(name is not None and Path(name).exists() and out.samefile(name) for name in inputs):
        raise InputError("this is an input, and would be lost; choose another name", Location(str(out)))


@contextmanager
def whole_file(name: str) -> Iterator[BinaryIO]:
    """It appears when the context ends well. A file that is replaced keeps its permissions, and a link stays a link."""
    path = Path(name)
    try:
        is_special = path.exists() and not path.is_file()  # such as /dev/stdout, which a rename would destroy
        with path.open("wb") if is_special else _draft_of(path.resolve()) as stream:
            yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", Location(name)) from None


def check_folder_is_free(name: str) -> None:
    path = Path(name)
    try:
        if path.exists() and (not path.is_dir() or any(path.iterdir())):
            raise InputError("this exists and is not an empty folder; choose another name", Location(name))
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", Location(name)) from None


def write_folder(name: str, files: Mapping[str, bytes]) -> None:
    """Makes the folder, or fills an empty one. If a file cannot be written, none stays."""
    check_folder_is_free(name)
    path = Path(name)
    try:
        path.mkdir(parents=True, exist_ok=True)
        for file, content in files.items():
            with _draft_of(path / file) as stream:
                stream.write(content)
    except OSError as error:
        for file in files:
            with suppress(OSError):
                (path / file).unlink()
        raise InputError(f"cannot be written: {error.strerror}", Location(name)) from None


@contextmanager
def _draft_of(path: Path) -> Iterator[BinaryIO]:
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with draft.open("xb") as stream:
            with suppress(FileNotFoundError):
                shutil.copymode(path, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
