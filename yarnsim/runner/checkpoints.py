"""Finished runs on disk, so that a command that was interrupted need not repeat them."""

import logging
import os
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Final

from yarnsim.formats.writing import blaming, write_whole
from yarnsim.model.errors import InputError

_KEPT_SECONDS: Final = 14 * 86_400
_SUFFIX: Final = ".run"

log: Final = logging.getLogger("yarnsim")


def usual_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "yarnsim" / "runs"  # noqa: PTH111


class Checkpoints:
    """One file per run. A file that is damaged, or a folder that cannot be written, only costs the time."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._used: set[Path] = set()
        self._can_write = True
        with suppress(OSError):
            for path in folder.glob(f"*{_SUFFIX}*"):  # also the drafts of killed commands
                if path.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    path.unlink()

    def load(self, key: str) -> bytes | None:
        try:
            return zlib.decompress(self._path(key).read_bytes())  # which checks the checksum
        except OSError, zlib.error:
            return None

    def save(self, key: str, content: bytes) -> None:
        if not self._can_write:
            return
        try:
            with blaming(str(self._folder)):
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_whole(str(self._path(key)), zlib.compress(content, 1))
        except InputError as error:
            self._can_write = False
            log.warning("if this is interrupted, it will have to start again: %s", error)

    def discard(self) -> None:
        """Those that this command has used."""
        for path in self._used:
            with suppress(OSError):
                path.unlink()

    def _path(self, key: str) -> Path:
        path = self._folder / f"{key}{_SUFFIX}"
        self._used.add(path)
        return path
