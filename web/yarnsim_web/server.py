"""The processes of `yarnsim serve`.

This process holds the socket and is the supervisor. gunicorn is its child, like the runs, so one owner restarts what
dies and ends everything on the way out.
"""

import errno
import logging
import os
import signal
import socket
import time
from functools import partial
from multiprocessing.process import BaseProcess
from typing import Final

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from yarnsim.model.errors import InputError
from yarnsim.runner.processes import STOP_SIGNALS, die_with, start_child
from yarnsim.runner.supervisor import POLL_SECONDS, Supervisor
from yarnsim.store.store import Store

WORKERS: Final = 2
_THREADS: Final = 16  # most of them only wait, for the database or for a task
_RESTART_SECONDS: Final = 1.0
_STOP_SECONDS: Final = 3
_GIVE_UP_SECONDS: Final = 10

log: Final = logging.getLogger(__name__)


def listen(host: str, port: int) -> socket.socket:
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address[:2], family=family, backlog=512)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(f"port {port} on {host} is in use; choose another with --port") from None
        raise InputError(f"cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}") from None


def serve_forever(app: Flask, store: Store, listener: socket.socket) -> None:
    """Until Ctrl-C or SIGTERM."""
    stops: list[int] = []

    def stop(number: int, _frame: object) -> None:
        stops.append(number)
        signal.alarm(_GIVE_UP_SECONDS)  # which ends this process, and so all, should the database hang

    for number in STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, stop)
    supervisor = Supervisor(store)
    web = _start_gunicorn(app, store, listener)
    try:
        while not stops:
            supervisor.tick()
            time.sleep(POLL_SECONDS)
            if not web.is_alive():
                log.warning("gunicorn ended with %s, and is started again", web.exitcode)
                time.sleep(_RESTART_SECONDS)
                web = _start_gunicorn(app, store, listener)
    finally:
        supervisor.stop()
        web.terminate()
        web.join(_STOP_SECONDS)
        web.kill()
        web.join()
        store.disconnect()


def _start_gunicorn(app: Flask, store: Store, listener: socket.socket) -> BaseProcess:
    store.disconnect()
    return start_child(partial(_run_gunicorn, app, listener), "gunicorn")


def _run_gunicorn(app: Flask, listener: socket.socket) -> None:
    os.setpgid(0, 0)  # a group of its own: it would act on Ctrl-C by itself
    _Gunicorn(app, listener).run()


class _Logger(Logger):  # type: ignore[misc]
    """Leaves gunicorn's messages to the handlers and levels of `logging`."""

    def setup(self, cfg: object) -> None:
        self.error_log.propagate = True
        self.loglevel = self.error_log.getEffectiveLevel()


class _Gunicorn(BaseApplication):  # type: ignore[misc]
    def __init__(self, app: Flask, listener: socket.socket) -> None:
        self._app = app
        self._options = {
            "bind": f"fd://{os.dup(listener.fileno())}",
            "workers": WORKERS,
            "threads": _THREADS,
            "graceful_timeout": 1,
            "keepalive": 30,
            "post_fork": lambda master, _worker: die_with(master.pid),
            "logger_class": _Logger,
            "control_socket_disable": True,
        }
        super().__init__()

    def load_config(self) -> None:
        for name in self._options.keys() & self.cfg.settings.keys():
            self.cfg.set(name, self._options[name])

    def load(self) -> Flask:
        return self._app
