"""How a problem with the user's input is reported."""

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
