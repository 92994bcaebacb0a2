"""Times the dashboard on the shapes that `oracle/shapes.py SHAPES` writes. It needs the compiled build and Chromium."""

import argparse
import gc
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles

from dashboard_tour import DRAWN, Tour, seconds_until
from measuring import REPEATS, YARNSIM, files_of
from msgspec import json
from playwright.sync_api import Page, sync_playwright

from yarnsim.analysis.playing import collector_paused, load_files
from yarnsim.analysis.samples import horizon, play_sampled
from yarnsim.formats.run_options import RunOptions
from yarnsim.runner.saving import save_run
from yarnsim.simulation.player import Player
from yarnsim.store.store import Store

DATABASE = "bench.db"
VIEWERS = 20
SECONDS = 30
TABS = {"1": "Overview", "2": "Apps", "3": "Nodes"}
VISITS = ("as the first page of a new browser", "the first visit, from another page", "a later visit")
POLL_SECONDS = 0.4  # as in the page
CHROMIUM = [
    *("chromium", "--headless", "--disable-gpu", "--no-first-run", "--remote-debugging-port=0"),
    *("--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]
# How late a 10 ms timer fires is how long a click would have waited.
WATCH_DELAYS = """() => {
  window.delays = [];
  let last = performance.now();
  setInterval(() => delays.push(-last - 10 + (last = performance.now())), 10);
}"""


@contextmanager
def serving(folder: Path, *options: object) -> Iterator[str]:
    command = [YARNSIM, "serve", "--port", "0", "--db", DATABASE, *options]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.findall(r"http://[^/]+", server.stdout.readline())[0]
        finally:
            server.terminate()


@contextmanager
def chromium(folder: Path) -> Iterator[Page]:
    """With an ordinary profile. Playwright's own is a private window, which keeps no compiled scripts."""
    profile = Path(tempfile.mkdtemp(dir=folder))
    command = [*CHROMIUM, f"--user-data-dir={profile}", "about:blank"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as browser, sync_playwright() as playwright:
        try:
            address = next(found[0] for line in browser.stderr if (found := re.search(r"ws://\S+", line)))
            page = playwright.chromium.connect_over_cdp(address).contexts[0].new_page()
            page.set_viewport_size({"width": 1440, "height": 900})
            page.wait_for_timeout(2000)  # for the browser's own start
            yield page
        finally:
            browser.terminate()
            browser.communicate()


def cpu_seconds(play: Callable[[Player], object], player: Player) -> float:
    gc.collect()
    with collector_paused():
        start = time.process_time()
        play(player)
        return time.process_time() - start


def recording(shape: Path, folder: Path) -> None:
    script, _, queues, _, site = map(str, files_of(shape))
    scenario, database = load_files(script, RunOptions(queues=queues, site=site)).scenario, str(folder / DATABASE)
    Store(database).disconnect()
    ways: dict[str, Callable[[Player], object]] = {
        "played": Player.play,
        "sampled": lambda player: list(play_sampled(player, horizon(scenario))),
        "sampled, summed up and saved": lambda player: save_run(scenario, player, "", database),
    }
    rounds = [[cpu_seconds(way, Player(scenario)) for way in ways.values()] for _ in range(REPEATS)]
    least = [min(times) for times in zip(*rounds, strict=True)]
    for name, seconds in zip(ways, least, strict=True):
        print(f"{name}: {seconds:.2f} s of CPU ({seconds / least[0] - 1:+.0%})")


def watch(url: str, number: int) -> list[float]:
    """What the page fetches for each update. Returns how long each whole update took."""
    connection, cursor, revision, times = HTTPConnection(url.removeprefix("http://")), 0, 0, []

    def get(path: str) -> bytes:
        connection.request("GET", f"/api/runs/1{path}")
        response = connection.getresponse()
        assert response.status == 200, response.read()
        return response.read()

    time.sleep(POLL_SECONDS * number / VIEWERS)
    end = time.monotonic() + SECONDS
    while (start := time.monotonic()) < end:
        run = json.decode(get(""))
        cursor = json.decode(get(f"/charts?since={cursor}"))["cursor"]
        if run["revision"] != revision:
            revision = run["revision"]
            get("/queues")
        times.append(time.monotonic() - start)
        time.sleep(POLL_SECONDS)
    return times[1:]  # the first is the opening of the page


def spread(milliseconds: list[float]) -> str:
    p95 = quantiles(milliseconds, n=20)[-1]
    return f"median {max(median(milliseconds), 0):.0f} ms, p95 {p95:.0f} ms, at worst {max(milliseconds):.0f} ms"


def viewers(shape: Path, folder: Path) -> None:
    with serving(folder, *files_of(shape)) as url, chromium(folder) as page:
        seconds_until(page, url, "#utilization .trace")
        page.request.patch(f"{url}/api/runs/1", data={"speed": 10})
        page.evaluate(WATCH_DELAYS)
        with ThreadPoolExecutor(VIEWERS) as pool:
            watching = pool.map(watch, [url] * VIEWERS, range(VIEWERS))
            for key, tab in TABS.items():
                page.keyboard.press(key)
                page.wait_for_timeout(1000 * SECONDS / len(TABS))
                print(f"the wait of a click, on the {tab} tab: {spread(page.evaluate('delays.splice(0)'))}")
            times = [1000 * each for own in watching for each in own]
        print(f"an update, for each of {VIEWERS} viewers at 10×: {spread(times)}")


def visit(page: Page, url: str) -> tuple[float, float]:
    return seconds_until(page, f"{url}/runs/1", "[data-queue]"), page.evaluate(DRAWN, "#utilization .trace") / 1000


def opening(shape: Path, folder: Path) -> None:
    command = [YARNSIM, "run", *files_of(shape), "--save"]
    subprocess.run(command, cwd=folder, env=os.environ | {"YARNSIM_DB": DATABASE}, check=True, capture_output=True)
    visits = []
    for _ in range(REPEATS):
        with serving(folder) as url, chromium(folder) as page:
            first_of_all = visit(page, url)
        with serving(folder) as url, chromium(folder) as page:
            page.goto(f"{url}/api")
            visits.append([first_of_all, visit(page, url), visit(page, url)])
    for name, times in zip(VISITS, zip(*visits, strict=True), strict=True):
        trees, charts = zip(*times, strict=True)
        print(
            f"{name}: the tree {median(trees):.2f} s, the charts {median(charts):.2f} s, at worst {max(charts):.2f} s"
        )


def tour(shape: Path, folder: Path) -> None:
    with serving(folder) as url, chromium(folder) as page:
        Tour(url, shape, page).take()


MEASURES = {
    recording: ["production"],
    viewers: ["production"],
    opening: ["small"],
    tour: ["long-tasks", "production", "huge"],
}

if __name__ == "__main__":
    by_name = {measure.__name__: measure for measure in MEASURES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", type=Path)
    parser.add_argument("measures", nargs="*", help=f"of {', '.join(by_name)}; by default, all")
    parser.add_argument("--on", nargs="+", metavar="SHAPE", help="in place of each measure's usual shapes")
    given = parser.parse_args()
    for name in given.measures or by_name:
        for shape in given.on or MEASURES[by_name[name]]:
            print(f"\n{name}, on {shape}", flush=True)
            with tempfile.TemporaryDirectory() as scratch:
                by_name[name](given.shapes.resolve() / shape, Path(scratch))
