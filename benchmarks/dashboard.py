"""Times the dashboard on two of the shapes that `oracle/shapes.py SHAPES` writes.

    python benchmarks/dashboard.py SHAPES [recording] [viewers] [opening]

It needs the compiled build, and Chromium on PATH.
"""

import gc
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles

from msgspec import json
from playwright.sync_api import Browser, sync_playwright

from yarnsim.analysis.playing import collector_paused, load_files
from yarnsim.analysis.samples import horizon, play_sampled
from yarnsim.formats.run_options import RunOptions
from yarnsim.runner.saving import save_run
from yarnsim.simulation.player import Player
from yarnsim.store.store import Store

YARNSIM = [sys.executable, "-c", "from yarnsim.cli.main import main; main()"]
VIEWERS = 20
SECONDS = 20
POLL_SECONDS = 0.4  # as in the page
# How late a 10 ms timer fires is how long a click would have waited.
WATCH_DELAYS = """() => {
  window.delays = [];
  let last = performance.now();
  setInterval(() => delays.push(-last - 10 + (last = performance.now())), 10);
}"""


def files_of(shape: Path) -> tuple[str, str, str]:
    script, queues, site = (str(shape / name) for name in ("script.jsonl", "fair-scheduler.xml", "yarn-site.xml"))
    return script, queues, site


def arguments(shape: Path) -> list[str]:
    script, queues, site = files_of(shape)
    return [script, "--queues", queues, "--site", site]


@contextmanager
def serving(folder: Path, *options: str) -> Iterator[str]:
    command = [*YARNSIM, "serve", "--port", "0", "--db", "bench.db", *options]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.findall(r"http://([^/]+)", server.stdout.readline())[0]
        finally:
            server.terminate()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])


def cpu_seconds(play: Callable[[Player], object], player: Player) -> float:
    gc.collect()
    with collector_paused():
        start = time.process_time()
        play(player)
        return time.process_time() - start


def recording(shapes: Path, folder: Path) -> None:
    script, queues, site = files_of(shapes / "production")
    scenario, database = load_files(script, RunOptions(queues=queues, site=site)).scenario, str(folder / "bench.db")
    Store(database).disconnect()
    ways: dict[str, Callable[[Player], object]] = {
        "played": Player.play,
        "sampled": lambda player: list(play_sampled(player, horizon(scenario))),
        "sampled, summed up and saved": lambda player: save_run(scenario, player, "", database),
    }
    rounds = [[cpu_seconds(way, Player(scenario)) for way in ways.values()] for _ in range(5)]
    least = [min(times) for times in zip(*rounds, strict=True)]
    for name, seconds in zip(ways, least, strict=True):
        print(f"production, {name}: {seconds:.2f} s of CPU ({seconds / least[0] - 1:+.0%})")


def watch(address: str, number: int) -> list[float]:
    """What the page fetches for each update. Returns how long each whole update took."""
    connection, cursor, revision, times = HTTPConnection(address), 0, 0, []

    def get(path: str) -> bytes:
        connection.request("GET", f"/api/runs/1{path}")
        response = connection.getresponse()
        assert response.status == 200, response.read()
        return response.read()

    time.sleep(POLL_SECONDS * number / VIEWERS)
    end = time.monotonic() + SECONDS
    while (start := time.monotonic()) < end:
        run = json.decode(get(""))
        cursor = json.decode(get(f"/charts?since={cursor}"), type=dict[str, object])["cursor"]
        if run["revision"] != revision:
            revision = run["revision"]
            get("/queues")
        times.append(time.monotonic() - start)
        time.sleep(POLL_SECONDS)
    return times[1:]  # the first is the opening of the page


def viewers(shapes: Path, folder: Path) -> None:
    with serving(folder, *arguments(shapes / "production")) as address, chromium() as browser:
        page = browser.new_page()
        page.goto(f"http://{address}")
        page.request.patch(f"http://{address}/api/runs/1", data={"speed": 10})
        page.wait_for_selector("#shares .legendtext")
        page.evaluate(WATCH_DELAYS)
        with ThreadPoolExecutor(VIEWERS) as pool:
            times = [each for own in pool.map(watch, [address] * VIEWERS, range(VIEWERS)) for each in own]
        delays = page.evaluate("delays")
    p95 = quantiles(times, n=20)[-1]
    print(f"production at 10×, {VIEWERS} viewers: updates take {median(times) * 1000:.0f} ms, p95 {p95 * 1000:.0f} ms")
    print(
        f"a page among them answers within {quantiles(delays, n=20)[-1]:.0f} ms at p95, {max(delays):.0f} ms at worst"
    )


def opening(shapes: Path, folder: Path) -> None:
    command = [*YARNSIM, "run", *arguments(shapes / "small"), "--save"]
    subprocess.run(command, cwd=folder, env=os.environ | {"YARNSIM_DB": "bench.db"}, check=True, capture_output=True)
    with serving(folder) as address, chromium() as browser:
        page = browser.new_page()
        page.goto(f"http://{address}/api")
        for visit in ("the first visit", "a later visit"):
            page.goto(f"http://{address}/runs/1", wait_until="commit")
            tree, charts = (
                page.wait_for_selector(selector).evaluate("performance.now()") / 1000
                for selector in ("[data-queue]", "#utilization .legendtext")
            )
            print(f"small, a finished day, on {visit}: the tree after {tree:.2f} s, the charts after {charts:.2f} s")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for measure in (recording, viewers, opening):
        if measure.__name__ in sys.argv[2:] or len(sys.argv) == 2:
            with tempfile.TemporaryDirectory() as scratch:
                measure(Path(sys.argv[1]).resolve(), Path(scratch))
