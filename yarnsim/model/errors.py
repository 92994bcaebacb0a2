"""How a problem with the user's input is reported."""

from collections.abc import Iterable
from itertools import islice
lazy from difflib import get_close_matches

from msgspec import Struct

_LONGEST_MESSAGE = 2000
_LONGEST_GUESSED = 120  # comparing two names takes up to the cube of their length
_MOST_GUESSES = 10_000


class Location(Struct, frozen=True):
    file: str
    line: int | None = None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"


class Note(Struct, frozen=True):
    """Something that did not stop a file from loading, but that its owner should know."""

    message: str
    location: Location | None = None
    rule: str = ""  # the name under which `check` reports it, if it is a fault of the file

    def __str__(self) -> str:
        message = self.message
        if len(message) > _LONGEST_MESSAGE:  # it quotes a value, which may have megabytes
            message = f"{message[: _LONGEST_MESSAGE // 2]} ... {message[-_LONGEST_MESSAGE // 4 :]}"
        return message if self.location is None else f"{self.location}: {message}"


class InputError(ValueError):
    """Input that cannot be used. The message is complete: it is shown without a traceback."""

    def __init__(self, cause: str, location: Location | None = None) -> None:
        super().__init__(cause, location)
        self.cause = cause
        self.location = location

    def __str__(self) -> str:
        return str(Note(self.cause, self.location))


class UnreadableError(InputError):
    """A file that is not even well-formed, or is of another kind."""


def did_you_mean(name: str, valid: Iterable[str]) -> str:
    """The end of a message: "; did you mean 'weight'?", or nothing if no valid name is near."""
    if len(name) > _LONGEST_GUESSED:
        return ""
    by_folded = {each.casefold(): each for each in islice(valid, _MOST_GUESSES)}
    nearest = get_close_matches(name.casefold(), by_folded, n=1)
    return f"; did you mean {by_folded[nearest[0]]!r}?" if nearest else ""
