"""What a Spark app asks of YARN, from its settings. The defaults are those in Spark's documentation."""

from collections.abc import Callable
from math import ceil
from typing import Final

from msgspec import Struct, field

from yarnsim.formats import units
from yarnsim.model.frameworks import Spark
from yarnsim.model.limits import MAX_TASKS, MAX_TIME
from yarnsim.model.values import MEMORY, VCORES

_GPU: Final = "yarn.io/gpu"
_LEAST_OVERHEAD: Final = 384
_OVERHEAD_FACTOR: Final = 0.1


class _Request(Struct):
    amount: float = field(name="Amount")


class Profile(Struct):
    """A resource profile, which overrides the app's settings for some of its executors."""

    id: int = field(name="Resource Profile Id")
    executor: dict[str, _Request] = field(default_factory=dict, name="Executor Resource Requests")
    task: dict[str, _Request] = field(default_factory=dict, name="Task Resource Requests")


# The settings for which the requests of a profile stand.
_EXECUTOR_KEYS: Final = {
    "cores": "spark.executor.cores",
    "memory": "spark.executor.memory",
    "memoryOverhead": "spark.executor.memoryOverhead",
    "pyspark.memory": "spark.executor.pyspark.memory",
    "gpu": "spark.executor.resource.gpu.amount",
}
_TASK_KEYS: Final = {"cpus": "spark.task.cpus", "gpu": "spark.task.resource.gpu.amount"}


class SparkSettings:
    def __init__(self, properties: dict[str, str], profile: Profile | None, seen_cores: int) -> None:
        self._values = dict(properties)
        for requests, keys in ((profile.executor, _EXECUTOR_KEYS), (profile.task, _TASK_KEYS)) if profile else ():
            self._values |= {keys[name]: str(request.amount) for name, request in requests.items() if name in keys}
        if seen_cores > 0:
            self._values["spark.executor.cores"] = str(seen_cores)

    def am(self) -> dict[str, int]:
        """In cluster mode the AM holds the driver."""
        in_cluster = (
            self._get("submit.deployMode", str, "") == "cluster" or self._get("master", str, "") == "yarn-cluster"
        )
        role, usual = ("driver", 1024) if in_cluster else ("yarn.am", 512)
        return {MEMORY: self._with_overhead(role, usual), VCORES: self._count(f"{role}.cores", 1)}

    def executor(self) -> dict[str, int]:
        memory = self._with_overhead("executor", 1024) + self._get("executor.pyspark.memory", _megabytes, 0)
        if self._is_on("memory.offHeap.enabled"):
            memory += self._get("memory.offHeap.size", units.parse_bytes, 0) // 2**20
        gpus = self._count("executor.resource.gpu.amount", 0)
        return {MEMORY: memory, VCORES: self._count("executor.cores", 1), _GPU: gpus}

    def task(self) -> dict[str, int]:
        """Where tasks share a GPU, only their cores limit them."""
        executor = self.executor()
        gpus = min(self._count("task.resource.gpu.amount", 0), executor[_GPU])
        return {VCORES: min(self._count("task.cpus", 1), executor[VCORES])} | ({_GPU: gpus} if gpus else {})

    def allocation(self, executor: dict[str, int], most_seen: int) -> Spark:
        instances = self._count("executor.instances", 0)
        if not self._is_on("dynamicAllocation.enabled"):
            return Spark(executor=executor, executors=instances or most_seen or None)
        return Spark(
            executor=executor,
            dynamic=True,
            executors=max(instances, self._count("dynamicAllocation.initialExecutors", 0)),
            min_executors=self._count("dynamicAllocation.minExecutors", 0),
            max_executors=self._count("dynamicAllocation.maxExecutors", MAX_TASKS) or MAX_TASKS,
            backlog_timeout=self._get("dynamicAllocation.schedulerBacklogTimeout", _milliseconds, 1000) or 1,
            idle_timeout=self._get("dynamicAllocation.executorIdleTimeout", _milliseconds, 60_000),
        )

    def _with_overhead(self, role: str, usual: int) -> int:
        heap = self._get(f"{role}.memory", _megabytes, usual)
        factor = self._get(f"{role}.memoryOverheadFactor", float, _OVERHEAD_FACTOR)
        overhead = max(int(heap * factor), self._get(f"{role}.minMemoryOverhead", _megabytes, _LEAST_OVERHEAD))
        overhead = self._get(f"yarn.{role}.memoryOverhead", _megabytes, overhead)  # its name before Spark 2.3
        return heap + self._get(f"{role}.memoryOverhead", _megabytes, overhead)

    def _count(self, key: str, usual: int) -> int:
        return min(max(self._get(key, lambda text: int(units.parse_number(text)), usual), 0), MAX_TASKS)

    def _is_on(self, key: str) -> bool:
        return self._get(key, str.lower, "") == "true"

    def _get[T](self, key: str, parse: Callable[[str], T], usual: T) -> T:
        text = self._values.get(f"spark.{key}", "").strip()
        try:
            return parse(text) if text else usual
        except ValueError as error:
            raise ValueError(f"spark.{key}: {error}") from None


def _megabytes(text: str) -> int:
    return ceil(units.parse_number(text)) if units.is_number(text) else units.parse_amount(MEMORY, text)


def _milliseconds(text: str) -> int:
    return min(units.parse_duration(f"{text}s" if units.is_number(text) else text), MAX_TIME)
