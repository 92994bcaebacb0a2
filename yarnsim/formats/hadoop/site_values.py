"""Typed values from yarn-site.xml, as the getters of Hadoop's `Configuration` give them."""

import math

from yarnsim.formats.hadoop import java
from yarnsim.formats.hadoop.properties import Properties
from yarnsim.model.errors import InputError, Location, Note


class SiteValues:
    """Each getter returns None for a key that the file does not set."""

    def __init__(self, properties: Properties) -> None:
        self.properties = properties
        self.asked: set[str] = set()

    def where(self, key: str) -> Location:
        return self.properties.entries[key].location

    def note(self, key: str, message: str, rule: str = "") -> None:
        self.properties.notes.append(Note(f"{key}: {message}", self.where(key), rule))

    def refusal(self, key: str, cause: object) -> InputError:
        return InputError(f"{key}: {cause}", self.where(key))

    def text(self, key: str) -> str | None:
        self.asked.add(key)
        return self.properties.get(key)

    def boolean(self, key: str, hadoop_default: bool) -> bool | None:
        if (text := self.text(key)) is None:
            return None
        word = java.trim(text).lower()
        if word in ("true", "false"):
            return word == "true"
        self.note(
            key, f"{java.excerpt(text)} is not true or false, so Hadoop takes {str(hadoop_default).lower()}", "misread"
        )
        return hadoop_default

    def integer(self, key: str, most: int = java.INT_MAX) -> int | None:
        if (text := self._number_text(key)) is None:
            return None
        try:
            if text.lower().startswith(("0x", "-0x")):
                return java.parse_int(text.lower().replace("0x", "", 1), most, base=16)
            return java.parse_int(text, most)
        except ValueError as error:
            raise self.refusal(key, error) from None

    def real(self, key: str) -> float | None:
        if (text := self._number_text(key)) is None:
            return None
        try:
            value = java.parse_float(text)
        except ValueError as error:
            raise self.refusal(key, error) from None
        if math.isnan(value):
            raise self.refusal(key, "NaN is not a number")
        return value

    def _number_text(self, key: str) -> str | None:
        text = self.text(key)
        if text is not None and "${" in text:
            cause = "has a reference that the file does not resolve; yarnsim reads no environment or Java property"
            raise self.refusal(key, f"{java.excerpt(text)} {cause}")
        return None if text is None else java.trim(text)
