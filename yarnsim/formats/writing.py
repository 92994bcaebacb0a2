"""Output files appear whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from yarnsim.model.errors import InputError, Location


def write_whole(name: str, content: bytes) -> None:
    """A file that is replaced keeps its permissions, and a link to it stays a link."""
    path = Path(name)
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout, which a rename would destroy
            path.write_bytes(content)
        else:
            _replace(path.resolve(), content)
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
            _replace(path / file, content)
    except OSError as error:
        for file in files:
            with suppress(OSError):
                (path / file).unlink()
        raise InputError(f"cannot be written: {error.strerror}", Location(name)) from None


def _replace(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with draft.open("xb") as stream:
            with suppress(FileNotFoundError):
                shutil.copymode(path, draft)
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
