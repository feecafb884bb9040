"""How long the full report takes, and how fast the Errors page answers on 10,000 sentences.

    python -m benchmarks.error_report TREEBANK [options of incparse evaluate]

The targets are 180 s for MASC's test split with --jobs 2, and 0.5 s for a click or a filter.
For the page, the run's sentences are repeated up to 10,000. TREEBANK may be a saved run.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from tests.pages.controls import choose, click_row
from tests.pages.serving import chromium, served, settle

SENTENCES = 10_000
_LISTING = """[...document.querySelectorAll('[data-testid="stMarkdown"], h4')]
    .map(element => element.textContent).join()"""
_ANSWERED = f"""before => {_LISTING} != before
    && document.querySelector('[data-test-script-state="notRunning"]')"""


def seconds_to_answer(page: Page, act: Callable[[], object]) -> float:
    settle(page)
    before = page.evaluate(_LISTING)
    started = time.perf_counter()
    act()
    page.wait_for_function(_ANSWERED, arg=before, timeout=300_000)
    return time.perf_counter() - started


def time_page(page: Page, run: Path) -> None:
    choose(page, "Gold trees", "A saved run")
    path, word = page.get_by_label("Or its path"), page.get_by_label("Word", exact=True)
    path.fill(str(run))
    started = time.perf_counter()
    path.press("Enter")
    page.locator("h4").wait_for(timeout=300_000)
    print(f"Reopening {SENTENCES:,} sentences: {time.perf_counter() - started:.1f} s")
    tables = page.get_by_test_id("stDataFrame")
    times: dict[str, list[float]] = {"a total": [], "a case": [], "a filter": []}
    page.get_by_role("radio", name="Kinds of mistake").click()
    for row, typed in enumerate(["the", "of", "and", "to", "a"], 1):
        times["a total"].append(seconds_to_answer(page, partial(click_row, tables.first, row)))
        times["a case"].append(seconds_to_answer(page, partial(click_row, tables.last, 1)))
        word.fill(typed)
        times["a filter"].append(seconds_to_answer(page, partial(word.press, "Enter")))
    for name, seconds in times.items():
        print(f"Answer to {name}: median {median(seconds):.2f} s, slowest {max(seconds):.2f} s")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        run = Path(folder, "run.json")
        command = [sys.executable, "-m", "incparse", "evaluate", *sys.argv[1:], "--save", str(run)]
        started = time.perf_counter()
        report = subprocess.check_output(command, encoding="utf-8")
        print(*report.splitlines()[:3], sep="\n")
        print(f"The full report: {time.perf_counter() - started:.1f} s")
        saved = json.loads(run.read_bytes())
        saved["cases"] = list(islice(cycle(saved["cases"]), SENTENCES))
        run.write_text(json.dumps(saved))
        with served() as (address, _), chromium() as browser:
            page = browser.new_page(viewport={"width": 1280, "height": 1500})
            page.goto(f"{address}/errors")
            settle(page)
            time_page(page, run)


if __name__ == "__main__":
    main()
