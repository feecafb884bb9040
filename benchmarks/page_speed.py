"""How fast the Read page answers, in Chromium: from Enter to the screen, and from key to paint.

    python benchmarks/page_speed.py [--model M]

Five 25-word sentences, none read before, at the page's default beam. The model is already loaded.
"""

import argparse
import statistics
import sys

from tests.pages.legibility import PROJECTOR, SENTENCES
from tests.pages.serving import chromium, served, settle

ENTER_TARGET, KEY_TARGET = 1000, 30  # milliseconds
DAYS = ["Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"]

# Notes the time from each key to just after the first paint that shows its effect.
STOPWATCH = """(player) => {
  window.times = { Enter: [], ArrowRight: [], ArrowLeft: [] };
  let key = null;
  document.addEventListener("keydown", (event) => (key = event), true);
  new MutationObserver(() => {
    const pressed = key;
    key = null;
    if (!pressed) return;
    requestAnimationFrame(() => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => times[pressed.key].push(performance.now() - pressed.timeStamp);
      port2.postMessage(0);
    });
  }).observe(player, { attributeFilter: ["data-position"] });
}"""


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--model", default="default")
    with served() as (address, _), chromium() as browser:
        page = browser.new_page(viewport=PROJECTOR)
        page.goto(f"{address}/?model={options.parse_args().model}")
        settle(page)
        page.locator(".player").evaluate(STOPWATCH)
        for done, day in enumerate(DAYS, 1):
            page.get_by_role("textbox").fill(SENTENCES[25].replace("Monday", day))
            page.keyboard.press("Enter")
            page.wait_for_function(f"times.Enter.length == {done}", polling=100)
            settle(page)
        for key in (["ArrowRight"] * 27 + ["ArrowLeft"] * 26) * 2:
            page.keyboard.press(key)
            page.wait_for_timeout(100)
        times = page.evaluate("times")
    entered, keys = times["Enter"], times["ArrowRight"] + times["ArrowLeft"]
    slow_key = statistics.quantiles(keys, n=20)[-1]
    print(
        f"Enter to screen: median {statistics.median(entered):.0f} ms, most {max(entered):.0f} ms"
    )
    print(
        f"key to paint, {len(keys)} keys: median {statistics.median(keys):.0f} ms, "
        f"95th percentile {slow_key:.0f} ms"
    )
    sys.exit(max(entered) > ENTER_TARGET or slow_key > KEY_TARGET)


if __name__ == "__main__":
    main()
