"""Where readers get their bytes. They never open a path themselves, so an upload cannot reach the server's disk."""

import os
import posixpath
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from io import BytesIO
from typing import BinaryIO, Final

from msgspec import Struct

from yarnsim.model.errors import InputError, Location, Note, did_you_mean
from yarnsim.model.limits import MAX_FILE_BYTES
from yarnsim.model.queues import Config

_ZSTD: Final = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
# The standard library's module for each kind of compressed file, by its first bytes.
_DECOMPRESSORS: Final = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ": "lzma", b"\x28\xb5\x2f\xfd": _ZSTD}


class LoadedConfig(Struct, frozen=True):
    config: Config
    notes: tuple[Note, ...] = ()
    # Where each value was written, by its path in the model: ("root", "queues", "prod", "weight").
    origins: dict[tuple[str, ...], Location] = {}


class Resolver(ABC):
    """Turns names into contents. Every failure is an InputError."""

    @abstractmethod
    def beside(self, name: str, relative: str) -> str:
        """The name of the file that the file `name` calls `relative`."""

    @abstractmethod
    def exists(self, name: str) -> bool:
        """For a file that is optional: failing to read one costs a search for the nearest name."""

    @abstractmethod
    def _open_stored(self, name: str) -> BinaryIO:
        """The bytes as they are stored, seekable."""

    @contextmanager
    def open(self, name: str) -> Iterator[BinaryIO]:
        """A seekable stream of any length, decompressed on the way, for readers that go row by row."""
        with self._open_stored(name) as stored:
            start = stored.read(8)
            stored.seek(0)
            module = next((module for magic, module in _DECOMPRESSORS.items() if start.startswith(magic)), None)
            if module is None:
                yield stored
                return
            from lzma import LZMAError
            from zlib import error as ZlibError

            try:
                with import_module(module).open(stored) as stream:
                    yield stream
            except (OSError, EOFError, LZMAError, ZlibError, import_module(_ZSTD).ZstdError) as error:
                raise InputError(f"the compressed file is damaged: {error}", Location(name)) from None

    def read(self, name: str, limit: int = MAX_FILE_BYTES) -> bytes:
        with self.open(name) as stream:
            return read_at_most(stream, name, limit)


class LocalFiles(Resolver):
    """The file system. Names are paths."""

    def beside(self, name: str, relative: str) -> str:
        return os.path.join(os.path.dirname(name), relative)

    def exists(self, name: str) -> bool:
        return os.path.exists(name)

    def _open_stored(self, name: str) -> BinaryIO:
        try:
            stream = open(name, "rb")  # noqa: SIM115 (the caller closes it)
        except FileNotFoundError:
            folder = os.path.dirname(name)
            siblings = os.listdir(folder or ".") if os.access(folder or ".", os.R_OK) else []
            raise _missing(name, siblings) from None
        except (OSError, ValueError) as error:
            raise InputError(f"cannot be read: {getattr(error, 'strerror', error)}", Location(name)) from None
        if stream.seekable():
            return stream
        with stream:  # a pipe
            return BytesIO(read_at_most(stream, name, MAX_FILE_BYTES))


class Uploaded(Resolver):
    """The given files, and nothing else."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = {posixpath.normpath(name): content for name, content in files.items()}

    def beside(self, name: str, relative: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(name), relative))

    def exists(self, name: str) -> bool:
        return posixpath.normpath(name) in self._files

    def _open_stored(self, name: str) -> BinaryIO:
        content = self._files.get(posixpath.normpath(name))
        if content is None:
            raise _missing(name, self._files)
        return BytesIO(content)


class Overlaid(Resolver):
    """Another resolver's files, but with the given content under one name, such as text from an editor."""

    def __init__(self, below: Resolver, name: str, content: bytes) -> None:
        self._below = below
        self._name = name
        self._content = content

    def beside(self, name: str, relative: str) -> str:
        return self._below.beside(name, relative)

    def exists(self, name: str) -> bool:
        return name == self._name or self._below.exists(name)

    def _open_stored(self, name: str) -> BinaryIO:
        return BytesIO(self._content) if name == self._name else self._below._open_stored(name)


def read_at_most(stream: BinaryIO, name: str, limit: int) -> bytes:
    content = stream.read(limit + 1)
    if len(content) > limit:
        raise InputError(f"the file is larger than {limit // 2**20} MiB, the limit for its kind", Location(name))
    return content


def _missing(name: str, others: Iterable[str]) -> InputError:
    return InputError(f"no such file{did_you_mean(os.path.basename(name), others)}", Location(name))
