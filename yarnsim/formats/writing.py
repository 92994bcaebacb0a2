"""Output files appear whole or not at all, and those that belong together appear together.

Each is written as a hidden draft beside its place, and renamed once every draft is safely on disk.
"""

import errno
import glob
import os
import secrets
import stat
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from yarnsim.model.errors import InputError, Location


def write_whole(name: str, content: bytes) -> None:
    write_together({name: content})


def write_together(files: Mapping[str, bytes]) -> None:
    with whole_files(list(files)) as streams:
        for (name, content), stream in zip(files.items(), streams, strict=True):
            with blaming(name):
                stream.write(content)


def write_folder(name: str, files: Mapping[str, bytes]) -> None:
    """Makes the folder, or fills an empty one."""
    check_folder_is_free(name)
    with output_folder(name):
        write_together({str(Path(name, file)): content for file, content in files.items()})


@contextmanager
def whole_file(name: str) -> Iterator[BinaryIO]:
    with whole_files([name]) as [stream], blaming(name):
        yield stream


@contextmanager
def whole_files(names: Sequence[str]) -> Iterator[list[BinaryIO]]:
    """They appear when the context ends well. Writing to them belongs under `blaming`."""
    with ExitStack() as cleanup:
        outputs = [_Output(name, cleanup) for name in names]
        yield [output.stream for output in outputs]
        for output in outputs:
            output.complete()
        for output in outputs:
            output.publish()


@contextmanager
def output_folder(name: str) -> Iterator[None]:
    """Makes it if need be. What it made goes again, unless the context puts something there."""
    with blaming(name):
        missing = [folder for folder in (Path(name), *Path(name).parents) if not folder.exists()]
    try:
        with blaming(name, "cannot be made a folder"):
            Path(name).mkdir(parents=True, exist_ok=True)
        yield
    except BaseException:
        for folder in missing:
            with suppress(OSError):
                folder.rmdir()
        raise


@contextmanager
def blaming(name: str, problem: str = "cannot be written") -> Iterator[None]:
    """Turns the system's refusal into a message about this file."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{problem}: {error.strerror}", Location(name)) from None


def refuse_to_replace(out: Path, *inputs: str | None) -> None:
    with blaming(str(out)):
        if out.exists() and any(name is not None and Path(name).exists() and out.samefile(name) for name in inputs):
            raise InputError("this is an input, and would be lost; choose another name", Location(str(out)))


def check_folder_is_free(name: str) -> None:
    path = Path(name)
    with blaming(name):
        if path.exists() and (not path.is_dir() or any(path.iterdir())):
            raise InputError("this exists and is not an empty folder; choose another name", Location(name))


def remove_drafts_of(path: Path) -> None:
    """Those that killed processes have left. The caller must know that nobody is writing the file."""
    for draft in path.parent.glob(_draft_name(glob.escape(path.name), "*")):
        with suppress(OSError):
            draft.unlink()


def _draft_name(name: str, mark: str) -> str:
    return f".{name}.{mark}.draft"


class _Output:
    """A file that is replaced keeps its owner and permissions, and a link stays a link."""

    def __init__(self, name: str, cleanup: ExitStack) -> None:
        self._name = name
        self._draft: Path | None = None
        with blaming(name):
            old = _status(name)
            if old is not None and not stat.S_ISREG(old.st_mode):  # such as /dev/stdout, which a rename would destroy
                self.stream = Path(name).open("wb")  # noqa: SIM115
                cleanup.callback(self._abandon)
                return
            if old is not None and not os.access(name, os.W_OK):  # a rename would not ask
                raise PermissionError(errno.EACCES, "it is read-only")
            self._path = Path(name).resolve()
            self._draft = self._path.with_name(_draft_name(self._path.name, secrets.token_hex(4)))
            self.stream = self._draft.open("xb")
            cleanup.callback(self._abandon)
            if old is not None:
                with suppress(OSError):  # only root may give a file away
                    os.chown(self._draft, old.st_uid, old.st_gid)
                self._draft.chmod(stat.S_IMODE(old.st_mode))

    def complete(self) -> None:
        with blaming(self._name):
            self.stream.flush()
            if self._draft is not None:
                os.fsync(self.stream.fileno())
            self.stream.close()

    def publish(self) -> None:
        if self._draft is not None:
            with blaming(self._name):
                self._draft.replace(self._path)

    def _abandon(self) -> None:
        with suppress(OSError):  # closing tries once more to write what did not fit
            self.stream.close()
        if self._draft is not None:
            self._draft.unlink(missing_ok=True)


def _status(name: str) -> os.stat_result | None:
    try:
        return Path(name).stat()
    except FileNotFoundError:
        return None
