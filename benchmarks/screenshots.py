"""Screenshots of 5-, 25- and 60-word sentences: on a phone, a laptop and a projector.

    python benchmarks/screenshots.py FOLDER

At every word of each, it also looks for labels under 16 px, overlaps and anything cut off.
"""

import sys
from pathlib import Path

from incparse.ui.widgets.links import read_link
from tests.ui.legibility import PHONE, PROJECTOR, SENTENCES, faults
from tests.ui.serving import chromium, served, settle

SCREENS = {"phone": PHONE, "laptop": PROJECTOR, "projector": PROJECTOR}


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    failed = False
    with served() as (address, _), chromium() as browser:
        page = browser.new_page()
        for length in (5, 25, 60):
            page.goto(f"{address}/{read_link(SENTENCES[length])}")
            settle(page)
            for name, viewport in SCREENS.items():
                page.set_viewport_size(viewport)
                if name == "projector":
                    page.keyboard.press("p")
                found = faults(page)
                page.locator(".token").nth(4 * length // 5 + 1).dispatch_event("click")
                page.locator(".player").evaluate("(player) => player.scrollIntoView()")
                page.screenshot(path=folder / f"{name}-{length}.png")
                print(f"{name}, {length} words: {len(found)} faults", *found[:5], sep="\n  ")
                failed |= bool(found)
    sys.exit(failed)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
