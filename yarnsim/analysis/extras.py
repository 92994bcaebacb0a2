"""Libraries that only some commands need."""

from importlib.util import find_spec

from yarnsim.model.errors import InputError


def require(module: str, extra: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise InputError(f"{purpose} needs the {module} package, which comes with: pip install 'yarnsim[{extra}]'")
