"""Settings by their dotted names, such as root.prod.weight or scheduler.preemption, and with their values as text."""

from collections.abc import Iterator
from functools import cache
from typing import Any, Final, get_type_hints

from msgspec import Struct, defstruct
from msgspec.structs import asdict

from yarnsim.formats.queue_file import Path, policy_problems
from yarnsim.formats.yaml_reader import read_options
from yarnsim.formats.yaml_writer import field_text
from yarnsim.model.errors import InputError, did_you_mean
from yarnsim.model.queues import ROOT, Config, QueueSpec, UserSpec, full_name

_USERS: Final = "users"
_CHILDREN: Final = "queues"
_SECTIONS: Final = tuple(name for name, value in asdict(Config()).items() if isinstance(value, Struct) and name != ROOT)
_NOT_SETTINGS: Final = (*_SECTIONS, ROOT, _USERS, "implied_root")  # the last is only how a file was written
_AT_TOP: Final = tuple(name for name in Config.__struct_fields__ if name not in _NOT_SETTINGS)
_OF_QUEUE: Final = tuple(name for name in QueueSpec.__struct_fields__ if name != _CHILDREN)


class Difference(Struct, frozen=True):
    """None: not set. A queue that only one side has is "declared" there."""

    name: str
    before: str | None
    after: str | None


def setting_path(config: Config, name: str) -> Path:
    """Where the setting stands in the model and in YAML. A queue's name may leave out `root.`."""
    owner, _, field = name.rpartition(".")
    path: Path
    if not owner:
        path, valid = (), _AT_TOP
    elif owner in _SECTIONS:
        path, valid = (owner,), getattr(config, owner).__struct_fields__
    elif owner.startswith(f"{_USERS}.") and full_name(owner) not in dict(config.walk()):
        path, valid = (_USERS, owner.removeprefix(f"{_USERS}.")), UserSpec.__struct_fields__
    else:
        below_root = full_name(owner).split(".")[1:]
        path, valid = (ROOT, *(part for child in below_root for part in (_CHILDREN, child))), _OF_QUEUE
    if field not in valid:
        known = [f"{prefix}{each}" for prefix, _, fields in _owners(config) for each in fields]
        hint = next((f"; did you mean {each!r}?" for each in known if each.endswith(f".{field}")), "")
        hint = hint or did_you_mean(name, known) or "; a name is like root.prod.weight or scheduler.preemption"
        raise InputError(f"there is no setting {name!r}{hint}")
    return (*path, field)


def setting_name(path: Path) -> str:
    return ".".join((*path[:-1:2], path[-1]) if path[0] == ROOT else path)


def setting_text(config: Config, name: str) -> str | None:
    """None if it is not set."""
    *way, field = setting_path(config, name)
    holder: Any = config
    for part in way:
        holder = holder.get(part) if isinstance(holder, dict) else getattr(holder, part)
        if holder is None:
            return None
    return field_text(holder, field)


def with_setting(config: Config, name: str, value: str, *, declare: bool = False) -> Config:
    """`value` is as in queues.yaml, where `null` unsets. With `declare`, a queue that the file lacks is added."""
    path = setting_path(config, name)
    queue = setting_name(path).rpartition(".")[0]
    if path[0] == ROOT and not declare and queue not in (declared := dict(config.walk())):
        raise InputError(f"{name}: no queue {queue} is declared{did_you_mean(queue, declared)}")
    try:
        changed: Config = _changed(config, path, value)
    except ValueError as error:
        raise InputError(f"{name}: {str(error).removeprefix(f'{path[-1]}: ')}") from None
    for _, cause in sorted(set(policy_problems(changed)) - set(policy_problems(config))):
        raise InputError(f"{name}: {cause}")
    return changed


def differences(before: Config, after: Config) -> list[Difference]:
    """In the order of the files."""
    old, new = ({prefix: (holder, fields) for prefix, holder, fields in _owners(each)} for each in (before, after))
    found = []
    for prefix, (model, fields) in (old | new).items():
        sides = [side[prefix][0] if prefix in side else None for side in (old, new)]
        if isinstance(model, QueueSpec) and None in sides:
            found.append(Difference(prefix[:-1], *(None if side is None else "declared" for side in sides)))
        for field in fields:
            blank = getattr(QueueSpec(), field) if isinstance(model, QueueSpec) else None
            first, second = (blank if side is None else getattr(side, field) for side in sides)
            if first != second:
                texts = (None if side is None else field_text(side, field) for side in sides)
                found.append(Difference(f"{prefix}{field}", *texts))
    return found


def _owners(config: Config) -> Iterator[tuple[str, Struct, tuple[str, ...]]]:
    """All that holds settings: how their names begin, the record, and its fields."""
    yield "", config, _AT_TOP
    for section in _SECTIONS:
        yield f"{section}.", getattr(config, section), getattr(config, section).__struct_fields__
    for name, queue in config.walk():
        yield f"{name}.", queue, _OF_QUEUE
    for name, user in config.users.items():
        yield f"{_USERS}.{name}.", user, user.__struct_fields__


def _changed(holder: Any, path: Path, value: str) -> Any:
    field, rest = path[0], path[1:]
    if not rest:
        new = getattr(read_options({field: value}, _only_field(type(holder), field)), field)  # type: ignore[arg-type]
    elif isinstance(inner := getattr(holder, field), dict):
        blank = UserSpec(max_apps=0) if field == _USERS else QueueSpec()
        new = inner | {rest[0]: _changed(inner.get(rest[0], blank), rest[1:], value)}
    else:
        new = _changed(inner, rest, value)
    return type(holder)(**asdict(holder) | {field: new})


@cache
def _only_field(model: type[Struct], field: str) -> type[Struct]:
    """A value is read alone, since the defaults of the other fields might contradict it."""
    return defstruct(model.__name__, [(field, get_type_hints(model, include_extras=True)[field])])
