"""Dates and times of day, as programs and spreadsheets write them. Results are milliseconds since 1970."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Final, Literal

DateOrder = Literal["dmy", "mdy"]

_EPOCH: Final = datetime.fromtimestamp(0, UTC)
_MILLISECOND: Final = timedelta(milliseconds=1)
_CLOCK: Final = re.compile(
    r"(?P<hour>[0-9]{1,6}):(?P<minute>[0-5][0-9])(?::(?P<second>[0-5][0-9](?:[.,][0-9]{1,9})?))?"
    r"(?:\s*(?P<half>[ap])\.?m\b\.?)?(?:\s*(?:z|utc|gmt)(?![a-z]))?"
    r"(?:\s*(?P<sign>[-+])(?P<zone_hours>[0-9]{2}):?(?P<zone_minutes>[0-9]{2})?)?"
)
_WEEKDAY: Final = re.compile(r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*")
_EITHER_ORDER: Final = re.compile(r"([0-9]{1,2})[/-]([0-9]{1,2})[/-](?:[0-9]{4}|[0-9]{2})\b")
_DATE_FORMS: Final = ("%Y %m %d", "%d %m %Y", "%d %m %y", "%Y %b %d")
_WORDED_FORMS: Final = tuple(
    form.format(month, year) for form in ("%d {} {}", "{} %d {}") for month in ("%b", "%B") for year in ("%Y", "%y")
)


def parse_moment(text: str, order: Callable[[], DateOrder | None] = lambda: None) -> int:
    """A date, a time of day, or both; UTC unless it has an offset. `order` is asked about the likes of 1/2/2024."""
    if text[4:5] == "-" and text[7:8] == "-":
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            pass
        else:
            return ((moment if moment.tzinfo else moment.replace(tzinfo=UTC)) - _EPOCH) // _MILLISECOND
    folded = text.lower()
    clock = _CLOCK.search(folded)
    date = (folded[: clock.start()].removesuffix("t") + folded[clock.end() :] if clock else folded).strip()
    if either := _EITHER_ORDER.fullmatch(date.rstrip(",")):
        first, second = either.groups()
        settled = "dmy" if int(first) == int(second) else order() or date_order([date])
        if settled is None:
            raise ValueError(f"{text!r} may begin with the day or the month: add --assume dates=dmy, or dates=mdy")
        date = date if settled == "dmy" else f"{second} {first}{date[either.end(2) :]}"
    day = _midnight(date) if date or not clock else 0
    if day is None:
        raise ValueError(f"{text!r} is not a time such as 90s, 1h30m or 2024-03-14 09:30:00")
    return day + (_since_midnight(clock) if clock else 0)


def parse_elapsed(text: str) -> int:
    """Hours, minutes and seconds, as in 1:02:03."""
    clock = _CLOCK.fullmatch(text)
    if clock is None or clock["second"] is None:
        raise ValueError(f"write {text!r} with hours, minutes and seconds, as in 0:01:30, or with a unit, as in 90s")
    return _since_midnight(clock)


def date_order(texts: Iterable[str]) -> DateOrder | None:
    """As the first date shows that can be read in only one way."""
    for either in filter(None, map(_EITHER_ORDER.match, texts)):
        if max(map(int, either.groups())) > 12:
            return "dmy" if int(either[1]) > 12 else "mdy"
    return None


def format_moment(milliseconds: int) -> str:
    return f"{_EPOCH + milliseconds * _MILLISECOND:%Y-%m-%d %H:%M:%S} UTC"


@lru_cache(maxsize=1024)
def _midnight(date: str) -> int | None:
    words = " ".join(re.findall(r"[0-9]+|[a-z]+", re.sub(r"(?<=[0-9])(?:st|nd|rd|th)\b", "", _WEEKDAY.sub("", date))))
    for form in _DATE_FORMS + _WORDED_FORMS:
        try:
            return (datetime.strptime(words, form).replace(tzinfo=UTC) - _EPOCH) // _MILLISECOND
        except ValueError:
            continue
    return None


def _since_midnight(clock: re.Match[str]) -> int:
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"] == "p")
    offset = int(clock["zone_hours"] or 0) * 60 + int(clock["zone_minutes"] or 0)
    minutes = hour * 60 + int(clock["minute"]) + (offset if clock["sign"] == "-" else -offset)
    return minutes * 60_000 + round(float((clock["second"] or "0").replace(",", ".")) * 1000)
