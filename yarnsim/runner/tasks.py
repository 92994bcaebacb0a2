"""Hands costly work from a request to a process of the supervisor's, where time and memory are limited."""

import logging
import time
from collections.abc import Callable
from typing import Final, Protocol, TypeVar, get_type_hints

from msgspec import msgpack

from yarnsim.model.errors import InputError
from yarnsim.model.limits import MAX_TASK_SECONDS
from yarnsim.runner.launching import Launch
from yarnsim.runner.processes import confine, describe_failure
from yarnsim.runner.questions import Question
from yarnsim.runner.queue_source import ConvertToYaml
from yarnsim.runner.stepping import StepThrough
from yarnsim.store.database import NotFound
from yarnsim.store.packing import pack, unpack
from yarnsim.store.store import Store
from yarnsim.store.tasks import TaskResult

Answer = TypeVar("Answer", covariant=True)
T = TypeVar("T")

AnyTask = Launch | ConvertToYaml | Question | StepThrough

_POLL_SECONDS: Final = 0.02

log: Final = logging.getLogger(__name__)


class Task(Protocol[Answer]):
    def perform(self, store: Store) -> Answer: ...


class TaskFailed(Exception):
    """Through no fault of the input."""


def ask(store: Store, task: Task[T]) -> T:
    key = store.tasks.submit(msgpack.encode(task))
    result = wait_for(lambda: store.tasks.result(key), 2 * MAX_TASK_SECONDS)
    if result is None:
        raise TaskFailed("the server is too busy; try again later")
    if result.answer is None:
        raise InputError(result.error) if result.state == "refused" else TaskFailed(result.error)
    answer: T = unpack(result.answer, get_type_hints(task.perform)["return"])
    return answer


def wait_for(look: Callable[[], T | None], seconds: float) -> T | None:
    began = time.monotonic()
    while (found := look()) is None and (waited := time.monotonic() - began) < seconds:
        time.sleep(max(_POLL_SECONDS, min(waited / 10, 0.5)))
    return found


def perform(store: Store, key: str) -> None:
    confine(MAX_TASK_SECONDS)
    try:
        task = msgpack.decode(store.tasks.question(key), type=AnyTask)
        result = TaskResult("done", "", pack(task.perform(store)))
    except (InputError, NotFound) as error:
        result = TaskResult("refused", str(error), None)
    except MemoryError as error:
        result = TaskResult("refused", describe_failure(error), None)
    except Exception as error:
        log.exception("a task crashed")
        result = TaskResult("failed", describe_failure(error), None)
    store.tasks.finish(key, result)
