"""How fast the Read page answers, in Chromium: from Enter to the screen, and from key to paint.

    python benchmarks/page_speed.py [--model M]

Five 25-word sentences, none read before, at the page's default beam. The model is already loaded.
Key to paint is read from Chromium's trace: from the key event to the end of the next frame's
painting. Key to display is its Event Timing, which adds rastering and the wait for the screen,
in steps of 8 ms from 16.
"""

import argparse
import json
import statistics
import sys

from tests.ui.legibility import PROJECTOR, SENTENCES
from tests.ui.serving import chromium, served, settle

ENTER_TARGET, KEY_TARGET = 1000, 30  # milliseconds
DAYS = ["Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"]
KEYS = (["ArrowRight"] * 27 + ["ArrowLeft"] * 26) * 2
PAUSE = 300  # milliseconds between keys: long enough for every step to be animated

STOPWATCH = """(player) => {
  Object.assign(window, { entered: [], displayed: [] });
  let key = null;
  document.addEventListener("keydown", (event) => (key = event), true);
  new MutationObserver(() => {
    const { key: name, timeStamp } = key;
    const note = () => entered.push(performance.now() - timeStamp);
    if (name === "Enter") requestAnimationFrame(() => setTimeout(note));
  }).observe(player, { attributeFilter: ["data-position"] });
  new PerformanceObserver((list) => {
    displayed.push(...list.getEntriesByName("keydown").map((entry) => entry.duration));
  }).observe({ type: "event", durationThreshold: 16 });
}"""


def enter_times(page):
    for done, day in enumerate(DAYS, 1):
        page.get_by_role("textbox").fill(SENTENCES[25].replace("Monday", day))
        page.keyboard.press("Enter")
        page.wait_for_function(f"entered.length == {done}", polling=100)
        settle(page)
    return page.evaluate("entered")


def key_times(browser, page):
    """For each key press, the milliseconds until it is painted, and until it is displayed."""
    page.evaluate("displayed = []")
    browser.start_tracing(page=page, categories=["devtools.timeline"])
    for key in KEYS:
        page.keyboard.press(key)
        page.wait_for_timeout(PAUSE)
    events = sorted(json.loads(browser.stop_tracing())["traceEvents"], key=lambda each: each["ts"])
    painted, pressed = [], None
    for event in events:
        if event["name"] == "EventDispatch" and event["args"]["data"]["type"] == "keydown":
            pressed = event["ts"]
        elif event["name"] == "Layerize" and pressed:  # the last stage of painting a frame
            painted.append((event["ts"] + event.get("dur", 0) - pressed) / 1000)
            pressed = None
    displayed = page.evaluate("displayed")
    return painted, displayed + [16] * (len(KEYS) - len(displayed))


def summary(name, times):
    slow = statistics.quantiles(times, n=20)[-1]
    print(
        f"key to {name}, {len(times)} keys: median {statistics.median(times):.0f} ms, "
        f"95th percentile {slow:.0f} ms"
    )
    return slow


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--model", default="default")
    model = options.parse_args().model
    with served() as (address, _), chromium() as browser:
        page = browser.new_page(viewport=PROJECTOR)
        page.goto(f"{address}/?model={model}")
        settle(page)
        page.locator(".player").evaluate(STOPWATCH)
        entered = enter_times(page)
        painted, displayed = key_times(browser, page)
    median = statistics.median(entered)
    print(f"Enter to screen: median {median:.0f} ms, slowest {max(entered):.0f} ms")
    slow_key = summary("paint", painted)
    summary("display", displayed)
    sys.exit(max(entered) > ENTER_TARGET or slow_key > KEY_TARGET)


if __name__ == "__main__":
    main()
