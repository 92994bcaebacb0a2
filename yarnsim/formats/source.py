"""Where readers get their bytes. They never open a path themselves, so an upload cannot reach the server's disk."""

import os
import posixpath
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from io import BufferedReader, BytesIO, RawIOBase
from typing import Any, BinaryIO, Final
lazy from compression.zstd import ZstdError
lazy from lzma import LZMAError
lazy from zlib import error as ZlibError

from msgspec import Struct

from yarnsim.model.errors import InputError, Location, Note, did_you_mean
from yarnsim.model.limits import MAX_EXPANSION, MAX_FILE_BYTES
from yarnsim.model.queues import Config

# The standard library's module for each kind of compressed file, by its first bytes.
_DECOMPRESSORS: Final = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ": "lzma", b"\x28\xb5\x2f\xfd": "zstd"}
_CHUNK_BYTES: Final = 2**18
_SIP_BYTES: Final = 2**13
_HARMLESS_BYTES: Final = 4 * 2**20  # however small the file that expands to them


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
            with import_module(f"compression.{module}").open(_InSips(stored)) as stream:
                yield BufferedReader(_Unpacked(stream, stored, name), _CHUNK_BYTES)

    def read(self, name: str, limit: int = MAX_FILE_BYTES) -> bytes:
        with self.open(name) as stream:
            return read_at_most(stream, name, limit)


class LocalFiles(Resolver):
    """The file system. Names are paths."""

    def __init__(self) -> None:
        self._piped: dict[str, bytes] = {}  # a pipe can be read only once

    def beside(self, name: str, relative: str) -> str:
        return os.path.join(os.path.dirname(name), relative)

    def exists(self, name: str) -> bool:
        return os.path.exists(name)

    def _open_stored(self, name: str) -> BinaryIO:
        if name in self._piped:
            return BytesIO(self._piped[name])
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
        with stream:
            self._piped[name] = read_at_most(stream, name, MAX_FILE_BYTES)
        return BytesIO(self._piped[name])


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


class _InSips:
    """Keeps a decompressor from reading far ahead, so that the file's position tells how much it has used."""

    def __init__(self, stored: BinaryIO) -> None:
        self._stored = stored
        self.seek, self.seekable = stored.seek, stored.seekable

    def read(self, size: int) -> bytes:
        return self._stored.read(min(size, _SIP_BYTES))


class _Unpacked(RawIOBase):
    """A decompressor's output, watched so that a small file cannot keep a reader busy for hours."""

    def __init__(self, stream: BufferedReader, stored: BinaryIO, name: str) -> None:
        self._stream = stream
        self._stored = stored
        self._location = Location(name)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._stream.readinto(memoryview(buffer)[:_CHUNK_BYTES])
        except (OSError, EOFError, LZMAError, ZlibError, ZstdError) as error:
            raise InputError(f"the compressed file is damaged: {error}", self._location) from None
        if self._stream.tell() > max(MAX_EXPANSION * self._stored.tell(), _HARMLESS_BYTES):
            cause = f"the file expands more than {MAX_EXPANSION} times; if that is as it should be, unpack it first"
            raise InputError(cause, self._location)
        return count


def read_at_most(stream: BinaryIO, name: str, limit: int) -> bytes:
    content = stream.read(limit + 1)
    if len(content) > limit:
        raise InputError(f"the file is larger than {limit // 2**20} MiB, the limit for its kind", Location(name))
    return content


def _missing(name: str, others: Iterable[str]) -> InputError:
    return InputError(f"no such file{did_you_mean(os.path.basename(name), others)}", Location(name))
