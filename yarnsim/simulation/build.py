"""Which build of the engine is installed."""

from types import FunctionType


def is_compiled() -> bool:
    return not isinstance(is_compiled, FunctionType)
