"""Times a built practice site in Chromium, as a slow phone, and weighs it.

    python web/build.py OUT
    python -m benchmarks.practice_site OUT [--megabits 9] [--latency 170]

The host compresses nothing. Chromium's throttling of the CPU does not reach a worker, so the
engine's own times are also given at four times what was measured.
"""

import argparse
import gzip
import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import Browser, Page, sync_playwright

SLOWDOWN = 4
VISITS = 5
PRESSES = 20
# A student looks at a problem for at least this long, in milliseconds.
GLANCE = 1500

_PAINTED = "await new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
_WATCH = f"""new MutationObserver(async (_, observer) => {{
  if (!document.querySelector("main .part")) return;
  observer.disconnect();
  {_PAINTED};
  window.firstProblem = performance.now();
}}).observe(document, {{ childList: true, subtree: true }})"""
_PRESS = f"""async (action) => {{
  const start = performance.now();
  await actions[action]();
  {_PAINTED};
  return performance.now() - start;
}}"""
_DRAW = """async () => {
  const times = [];
  for (const { quiz, entry } of catalog.courses.at(-1).mix) {
    const start = performance.now();
    await ask({ job: "problem", quiz, entry, seed: "benchmark" });
    times.push(performance.now() - start);
  }
  return times;
}"""


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def phone(browser: Browser, url: str, megabits: float, latency: float) -> Page:
    """A first visit, up to its first problem."""
    page = browser.new_page(viewport={"width": 360, "height": 740})
    page.set_default_timeout(300_000)
    page.add_init_script(_WATCH)
    tools = page.context.new_cdp_session(page)
    tools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    rates = dict.fromkeys(("downloadThroughput", "uploadThroughput"), megabits * 1e6 / 8)
    tools.send("Network.enable")
    tools.send("Network.emulateNetworkConditions", {"offline": False, "latency": latency, **rates})
    page.goto(f"{url}#course=srm", wait_until="commit")
    page.wait_for_function("() => window.firstProblem")
    return page


def report(name: str, milliseconds: list[float]) -> None:
    ninetieth = quantiles(milliseconds, n=10, method="inclusive")[-1]
    seconds = (f"{value / 1000:.2f}" for value in (median(milliseconds), ninetieth))
    print(f"| {name} | {' | '.join(seconds)} |", flush=True)


def measure(browser: Browser, url: str, megabits: float, latency: float) -> None:
    firsts = []
    for visit in range(VISITS):
        page = phone(browser, url, megabits, latency)
        firsts.append(page.evaluate("firstProblem"))
        if visit < VISITS - 1:
            page.context.close()
    print("| | Median (s) | 90th percentile (s) |\n|---|---|---|")
    report("From the link to the first problem", firsts)
    page.locator("html[data-engine=ready]").wait_for()
    ready = page.evaluate("performance.now()")
    for action, name in (("next", "Next"), ("another", "Another like this")):
        times = []
        for _ in range(PRESSES):
            page.wait_for_timeout(GLANCE)
            times.append(page.evaluate(_PRESS, action))
        report(f"{name}, from the press to the screen", times)
    draws = page.evaluate(_DRAW)
    report("The engine draws one problem", draws)
    report(f"The same, times {SLOWDOWN}", [SLOWDOWN * each for each in draws])
    print(f"\nThe engine was ready {ready / 1000:.0f} s into the first visit.")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("site", type=Path)
    parser.add_argument("--megabits", type=float, default=9)
    parser.add_argument("--latency", type=float, default=170, help="in milliseconds")
    arguments = parser.parse_args()
    files = [path.read_bytes() for path in arguments.site.rglob("*") if path.is_file()]
    compressed = sum(min(len(each), len(gzip.compress(each))) for each in files)
    print(f"{sum(map(len, files)) / 1e6:.1f} MB, or {compressed / 1e6:.1f} MB with gzip.\n")
    handler = partial(_Quiet, directory=arguments.site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        path = shutil.which(os.environ.get("CHROMIUM", "chromium"))
        browser = playwright.chromium.launch(executable_path=path)
        url = f"http://127.0.0.1:{server.server_port}/"
        measure(browser, url, arguments.megabits, arguments.latency)
        browser.close()
        server.shutdown()


if __name__ == "__main__":
    main()
