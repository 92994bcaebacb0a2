"""Runs on a Dask cluster. Dask itself repeats the work of a worker that is lost."""

import logging
import pickle
import zlib
from collections.abc import Generator, Mapping
from concurrent.futures import CancelledError
from itertools import islice
from typing import Any, Final

from msgspec import msgpack
lazy from distributed import Client, KilledWorker, as_completed

from yarnsim.analysis.extras import require
from yarnsim.analysis.outcome import measure
from yarnsim.model.errors import InputError
from yarnsim.model.plugins import FILES_VARIABLE
from yarnsim.model.scenario import Scenario
from yarnsim.runner.fingerprint import code_fingerprint, plugins_fingerprint

_CONNECT_SECONDS: Final = 10
_RUNS_PER_THREAD: Final = 2  # sent ahead; the rest wait here, since each carries its whole workload

log: Final = logging.getLogger("yarnsim")


class DaskWorkers:
    def __init__(self, address: str) -> None:
        require("distributed", "dask", "--dask")
        if not address.strip():  # given none, a Client would start a cluster of its own
            raise InputError("--dask needs the scheduler's address, as in tcp://127.0.0.1:8786")
        if not log.isEnabledFor(logging.DEBUG):  # it logs tracebacks for failures that are also raised here
            for name in ("distributed", "distributed.client"):
                logging.getLogger(name).setLevel(logging.CRITICAL)
        self._address = address
        try:
            self._client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
        if not self._threads():
            log.warning("the Dask scheduler at %s has no workers yet, so the runs will wait for one", address)

    def measure(self, scenarios: Mapping[str, Scenario]) -> Generator[tuple[str, bytes]]:
        """Each key with its encoded outcome, as they finish."""
        waiting = iter(scenarios.items())
        running: dict[Any, str] = {}
        finished: Any = as_completed(loop=self._client.loop)  # type: ignore[no-untyped-call]
        try:
            while True:
                room = _RUNS_PER_THREAD * max(self._threads(), 1) - len(running)
                for key, scenario in islice(waiting, max(room, 0)):
                    packed = zlib.compress(pickle.dumps(scenario), 1)
                    future = self._client.submit(
                        _work, packed, code_fingerprint(), plugins_fingerprint(scenario), pure=False
                    )
                    running[future] = key
                    finished.add(future)
                if not running:
                    return
                future = next(finished)
                yield running.pop(future), future.result()
        except KilledWorker:
            raise InputError("one run took down several Dask workers, perhaps for lack of memory") from None
        except ImportError as error:
            raise InputError(f"the Dask workers need yarnsim installed too: {error}") from None
        except OSError, CancelledError:
            raise InputError(f"the connection to the Dask scheduler at {self._address} was lost") from None

    def close(self) -> None:
        self._client.close()

    def _threads(self) -> int:
        return int(sum(self._client.nthreads().values()))


def _work(packed: bytes, code: str, plugins: str) -> bytes:
    if code != code_fingerprint():
        raise InputError("a Dask worker has another version of yarnsim, so its results could differ")
    scenario = pickle.loads(zlib.decompress(packed))
    try:
        if plugins != plugins_fingerprint(scenario):
            raise InputError("it has another version of a plugin")
    except InputError as error:
        raise InputError(f"on a Dask worker, {error}: install it there, or name its file in {FILES_VARIABLE}") from None
    return msgpack.encode(measure(scenario))
