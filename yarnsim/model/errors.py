"""How a problem with the user's input is reported."""

from collections.abc import Iterable

from msgspec import Struct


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
        return self.message if self.location is None else f"{self.location}: {self.message}"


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
    from difflib import get_close_matches

    by_folded = {each.casefold(): each for each in valid}
    nearest = get_close_matches(name.casefold(), by_folded, n=1)
    return f"; did you mean {by_folded[nearest[0]]!r}?" if nearest else ""
