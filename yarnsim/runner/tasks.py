"""Hands costly work from a request to a process of the supervisor's, where time and memory are limited."""

import logging
import time
from collections.abc import Callable
from functools import partial
from typing import Final, Protocol, get_type_hints

from msgspec import msgpack
from sqlalchemy.exc import DBAPIError

from yarnsim.model.errors import InputError, Location
from yarnsim.model.limits import MAX_TASK_SECONDS
from yarnsim.runner.launching import Launch
from yarnsim.runner.processes import confine, describe_failure
from yarnsim.runner.questions import Question
from yarnsim.runner.queue_source import ConvertToYaml
from yarnsim.runner.stepping import StepThrough
from yarnsim.runner.studies import Compare, OpenPoint, Study, one_by_one
from yarnsim.store.database import Conflict, NotFound
from yarnsim.store.packing import pack, unpack
from yarnsim.store.store import Store
from yarnsim.store.tasks import TaskInfo

AnyTask = Launch | ConvertToYaml | Question | StepThrough | OpenPoint | Study

_POLL_SECONDS: Final = 0.02

log: Final = logging.getLogger(__name__)


class Task[Answer](Protocol):
    def perform(self, store: Store) -> Answer: ...


class TaskFailed(Exception):
    """Through no fault of the input."""


def ask[T](store: Store, task: Task[T]) -> T:
    key = store.tasks.submit(msgpack.encode(task))
    info = wait_for(partial(store.tasks.get, key), lambda info: not info.is_open, 2 * MAX_TASK_SECONDS)
    if info.is_open:
        store.tasks.cancel(key)
        raise TaskFailed("the server is too busy; try again later")
    if info.state == "refused":
        raise InputError(*unpack(store.tasks.answer(key), tuple[str, Location | None]))
    if info.state != "finished":
        raise TaskFailed(info.error)
    answer: T = unpack(store.tasks.answer(key), get_type_hints(task.perform)["return"])
    return answer


def begin(store: Store, study: Study, title: str) -> TaskInfo:
    kind: Final = "comparison" if isinstance(study, Compare) else "sweep"
    return store.tasks.get(store.tasks.submit(msgpack.encode(study), kind, title))


def wait_for[T](look: Callable[[], T], is_wanted: Callable[[T], object], seconds: float) -> T:
    """Returns the last thing seen, wanted or not."""
    began = time.monotonic()
    while not is_wanted(seen := look()) and (waited := time.monotonic() - began) < seconds:
        time.sleep(max(_POLL_SECONDS, min(waited / 10, 0.5)))
    return seen


def refuse(store: Store, key: str, error: InputError) -> None:
    store.tasks.finish(key, "refused", str(error), pack((error.cause, error.location)))


def perform(store: Store, key: str, cpu_seconds: int) -> None:
    confine(cpu_seconds)
    try:
        task = msgpack.decode(store.tasks.question(key), type=AnyTask)
        run_many = one_by_one(partial(store.tasks.note_progress, key))
        answer = pack(task.study(store, run_many) if isinstance(task, Study) else task.perform(store))
    except InputError as error:
        refuse(store, key, error)
    except (NotFound, Conflict) as error:
        refuse(store, key, InputError(str(error)))
    except MemoryError as error:
        refuse(store, key, InputError(describe_failure(error)))
    except DBAPIError:
        raise
    except Exception as error:
        log.exception("a task crashed")
        store.tasks.finish(key, "failed", describe_failure(error))
    else:
        store.tasks.finish(key, "finished", answer=answer)
