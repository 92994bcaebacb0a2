"""Times every endpoint and every page once, on one shape. A page opens after its endpoints have been asked."""

import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import requests
from playwright.sync_api import Page

DRAWN = """async (selector) => {
  while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
  await new Promise((resume) => setTimeout(resume));
  return performance.now();
}"""


def seconds_until(page: Page, url: str, selector: str) -> float:
    """By the page's own clock, from the request to the first frame that shows the element."""
    page.goto(url, wait_until="commit")
    return page.evaluate(DRAWN, selector) / 1000


def report(seconds: float, what: str) -> None:
    print(f"{seconds * 1000:8,.0f} ms  {what}", flush=True)


class Tour:
    def __init__(self, url: str, shape: Path, page: Page) -> None:
        self._url = url
        self._texts = {path.name: path.read_text() for path in shape.glob("*") if path.name != "expected.jsonl"}
        self._page = page
        self._session = requests.Session()
        self._ids: dict[str, object] = {}
        self._called: set[str] = set()

    def take(self) -> None:
        self._api("PATCH /runs/{run_id}", {"paused": True}, run_id=1)  # the demo
        text = self._queue_editor()
        run = self._finished_run()
        self._live_run(run, text)
        self._studies(run, text)
        self._replay()
        for path in ("/examples", "/runs", "/runs/live"):
            self._api(f"GET {path}")
        for path, selector in (("/runs", "#runs"), ("/runs/new", "#source"), ("/api", ".endpoints")):
            self._open(path, selector)
        self._api("DELETE /runs/{run_id}", run_id=run["id"])
        paths = self._api("GET /openapi.json")["paths"]
        every = {f"{method.upper()} {path.removeprefix('/api')}" for path in paths for method in paths[path]}
        for endpoint in sorted(every - self._called):
            print(f"   not timed  {endpoint}")

    def _queue_editor(self) -> str:
        files = {"allocations": self._file("fair-scheduler.xml"), "site": self._file("yarn-site.xml")}
        text = self._api("POST /queue-file/import", files)["text"]
        self._api("PUT /queue-file", {"text": text, "base": self._api("GET /queue-file")["base"]})
        text = self._api("POST /queue-file/edit", {"text": text, "op": "add", "queue": "root", "name": "new"})["text"]
        version = self._api("GET /queue-file/versions")[0]["id"]
        self._api("GET /queue-file/versions/{version}", version=version)
        self._api("POST /queue-file/diff", {"text": text})
        self._api("POST /queue-file/export", {"text": text})
        return text

    def _finished_run(self) -> dict[str, Any]:
        upload = {"workload": self._file("script.jsonl"), "saved_queues": True}
        self._ids["run_id"] = self._api("POST /runs", upload)["id"]
        self._await("/runs/{run_id}", lambda run: run["status"] == "finished", "the run has finished")
        run = self._api("GET /runs/{run_id}")
        for part in ("charts", "queues", "nodes", "summary", "sample", "script", "apps.csv"):
            self._api(f"GET /runs/{{run_id}}/{part}")
        app = self._api("GET /runs/{run_id}/apps")["apps"][-1]["app"]["name"]
        for part in ("info", "metrics", "scheduler", "apps", "nodes"):
            self._time("GET", f"/runs/{{run_id}}/ws/v1/cluster/{part}")
        middle = run["now"] // 2
        for part in (f"queues?t={middle}", f"why/heartbeat?t={middle}", f"why/app?app={app}", "why/cluster"):
            self._api(f"GET /runs/{{run_id}}/{part}")
        for path, selector in (
            ("", "#utilization .trace"),
            ("?tab=apps", "#timeline .bars"),
            ("?tab=nodes", ".cell"),
            ("?tab=summary", "#by-queue"),
            (f"/app?name={app}", "#headline"),
        ):
            self._open("/runs/{run_id}" + path, selector)
        return run

    def _live_run(self, run: dict[str, Any], text: str) -> None:
        self._ids["run_id"] = self._api("POST /runs/{run_id}/fork", {"t": run["now"] // 2})["id"]
        self._await("/runs/{run_id}", lambda fork: fork["revision"], "the fork has caught up")
        self._api("POST /runs/{run_id}/heartbeat")
        self._api("POST /runs/{run_id}/steps", {"op": "tradeoff", "value": 0.9})
        self._api("POST /queue-file/review", {"text": text, "run": self._ids["run_id"]})
        self._open("/queues?run={run_id}", "#settings")
        self._api("POST /runs/{run_id}/queues", {"text": text})
        for order in ("cancel", "resume", "cancel"):
            self._api(f"POST /runs/{{run_id}}/{order}")

    def _studies(self, run: dict[str, Any], text: str) -> None:
        a, b = (each["id"] for each in self._api("POST /queue-file/trial", {"run": run["id"], "text": text}))
        self._ids["key"] = self._api("POST /comparisons", {"a": a, "b": b})["key"]
        self._await("/studies/{key}", lambda view: view["findings"], "the comparison is done")
        self._open(f"/compare/{a}/{b}", "#findings")
        self._ids["key"] = self._api("POST /sweeps", {"run": a, "vary": "tradeoff=1,0.9", "seeds": 1})["key"]
        for order in ("cancel", "retry"):
            self._api(f"POST /studies/{{key}}/{order}")
        self._await("/studies/{key}", lambda view: view["findings"], "the sweep of two points is done")
        self._api("GET /sweeps")
        self._api("GET /studies/{key}")
        self._open("/sweeps/{key}", "#curve .trace")
        self._api("DELETE /runs/{run_id}", run_id=self._api("POST /sweeps/{key}/runs", {"point": 0})["id"])
        self._api("DELETE /studies/{key}")

    def _replay(self) -> None:
        self._api("GET /scripts/example?name=weights")
        script = {
            "name": "script.jsonl",
            "text": self._texts["script.jsonl"],
            "queues": self._texts["fair-scheduler.xml"],
        }
        added = self._api("POST /scripts", script | {"files": {"yarn-site.xml": self._texts["yarn-site.xml"]}})
        if "key" not in added:  # it is past the editor's limit
            return
        self._ids["key"], middle = added["key"], added["outline"]["frames"] // 2
        for path in ("", "/{key}", "/{key}/outline"):
            self._api(f"GET /scripts{path}")
        frame = next(each for each in self._api(f"GET /scripts/{{key}}/frames?start={middle}") if each["node"])
        self._api("GET /scripts/{key}/heartbeat?" + "&".join(f"{name}={frame[name]}" for name in ("step", "t", "node")))
        self._open("/replays", ".CodeMirror-code .cm-comment")
        self._open("/replays/{key}", "#happened")
        self._api("DELETE /scripts/{key}")

    def _file(self, name: str) -> dict[str, str]:
        return {"name": name, "text": self._texts[name]}

    def _api(self, endpoint: str, body: object = None, **ids: object) -> Any:
        method, path = endpoint.split(" ", 1)
        self._ids |= ids
        self._called.add(re.sub(r"\?.*", "", endpoint))
        response = self._time(method, f"/api{path}", body)
        return response.json() if response.headers["Content-Type"] == "application/json" else None

    def _time(self, method: str, path: str, body: object = None) -> requests.Response:
        start = time.perf_counter()
        response = self._session.request(method, self._url + path.format(**self._ids), json=body)
        outcome = (
            f"{len(response.content) / 1000:,.0f} kB" if response.ok else f"{response.status_code} {response.text}"
        )
        report(time.perf_counter() - start, f"{method} {path} ({outcome})")
        return response

    def _await(self, path: str, is_done: Callable[[Any], object], what: str) -> None:
        start = time.perf_counter()
        while not is_done(self._session.get(f"{self._url}/api{path.format(**self._ids)}").json()):
            time.sleep(0.05)
        report(time.perf_counter() - start, f"until {what}")

    def _open(self, path: str, selector: str) -> None:
        report(seconds_until(self._page, self._url + path.format(**self._ids), selector), f"the page {path}")
        self._page.goto(f"{self._url}/api/runs/1")  # so that it stops polling
