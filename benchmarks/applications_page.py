"""How long each tab of the Applications page takes to answer a newly typed input, in Chromium.

python -m benchmarks.applications_page [--model M]

The model is already loaded. The time includes 0.4 s of waiting to see that the page is still.
"""

import sys
import time

import psutil
import typer

from incparse.applications.registry import TASKS
from tests.ui.serving import chromium, served, settle

SLOWEST_ALLOWED = 2.0  # seconds
SENTENCE = (
    "After the storm, the men who had worked all night on the old bridge went home, and the "
    "council promised to repair the road before winter."
)
BARE = SENTENCE.lower().replace(",", "").rstrip(".")
VARIANTS = [BARE.replace("had", verb) for verb in ("had", "has", "have", "head", "hat")]
INPUTS = {
    "speech": "\n".join(VARIANTS),
    "translation": "\n".join(VARIANTS),
    "disfluency": SENTENCE.replace("the men", "the, uh, the men"),
    "commas": SENTENCE.replace(",", ""),
    "boundaries": BARE,
}


def main(model: str = "default") -> None:
    slowest = 0.0
    with served() as (address, process), chromium() as browser:
        server, page = psutil.Process(process.pid), browser.new_page()
        page.goto(f"{address}/applications?model={model}")
        print("| Tab | Seconds | The server's CPU seconds |\n|---|---|---|")
        for name in TASKS:
            settle(page)
            page.get_by_role("tab", name=name.capitalize()).click()
            settle(page)
            box = page.get_by_role("tabpanel").get_by_role("textbox").first
            box.fill(INPUTS.get(name, SENTENCE))
            began, used = time.perf_counter(), sum(server.cpu_times()[:2])
            box.blur()
            settle(page)
            seconds, used = time.perf_counter() - began, sum(server.cpu_times()[:2]) - used
            print(f"| {name} | {seconds:.2f} | {used:.2f} |")
            slowest = max(slowest, seconds)
    sys.exit(slowest > SLOWEST_ALLOWED)


if __name__ == "__main__":
    typer.run(main)
