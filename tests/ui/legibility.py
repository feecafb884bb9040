"""Whether the player can be read: for page tests and for benchmarks/screenshots.py."""

SENTENCES = {
    5: "The old dog barked loudly.",
    25: "The committee said on Monday that it would publish the long report, which two of its "
    "members had opposed, before the end of the year.",
    35: "The minister told reporters on Tuesday that the government would not raise the price of "
    "bread before the election, although several members of her own party had warned that the "
    "treasury could not afford it.",
    40: "When the storm had passed, the farmers who lived near the river said that they would ask "
    "the council to repair the bridge that the flood had damaged, because the road to the market "
    "was too dangerous for their trucks.",
    60: "Although the students had been told that the lecture on the history of grammar would "
    "start at nine, most of them arrived late, because the bus that runs from the station to the "
    "old campus had broken down near the bridge, and the driver, who was new to the town, did not "
    "know whom he should call for help that morning.",
}
PROJECTOR, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 844}

# Steps through the whole sentence, and lists what is too small, overlapping or cut off.
_FAULTS = """async (player) => {
  const faults = [];
  const within = (inner, outer) => inner.left >= outer.left - 1 && inner.right <= outer.right + 1
    && inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1;
  const overlap = (one, other, slack) => one.left < other.right - 1 && other.left < one.right - 1
    && one.top < other.bottom - slack && other.top < one.bottom - slack;
  const pairs = (items) => items.flatMap((one, at) => items.slice(at + 1).map((two) => [one, two]));
  const boxes = (selector) => [...player.querySelectorAll(selector)]
    .map((element) => ({ element, box: element.getBoundingClientRect() }))
    .filter(({ box }) => box.width);
  for (const token of player.querySelectorAll(".token")) {
    token.click();
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const fault = (what) => faults.push(`at step ${player.dataset.position}: ${what}`);
    const stage = player.querySelector(".stage").getBoundingClientRect();
    const labels = boxes(".stage .node > text, .stage .word");
    for (const { element, box } of labels) {
      const size = parseFloat(getComputedStyle(element).fontSize) * element.getScreenCTM().a;
      if (size < 16) fault(`${element.textContent} is ${size} px`);
      if (!within(box, stage)) fault(`${element.textContent} is cut off`);
    }
    for (const [one, other] of [...pairs(labels), ...pairs(boxes(".axis"))]) {
      if (overlap(one.box, other.box, 4)) {
        fault(`${one.element.textContent} overlaps ${other.element.textContent}`);
      }
    }
    const parts = boxes(":scope > :not(.tip, .help)")
      .filter(({ element }) => getComputedStyle(element).position !== "sticky");
    for (const [one, other] of pairs(parts)) {
      if (overlap(one.box, other.box, 1)) fault(`.${one.element.className} overlaps another part`);
    }
    const whole = player.matches(":popover-open") && innerWidth > 820;
    const bottom = whole ? innerHeight : Infinity;
    const screen = { left: 0, right: innerWidth, top: -Infinity, bottom };
    for (const { element, box } of [...parts, ...boxes(".tools button, .transport button")]) {
      if (!within(box, screen)) fault(`.${element.className} leaves the screen`);
    }
    for (const { element } of boxes(".side, :not(.whole) > .words, .message")) {
      if (element.scrollWidth > element.clientWidth + 1) fault(`.${element.className} is too wide`);
    }
    if (!within(token.getBoundingClientRect(), token.parentNode.getBoundingClientRect())) {
      fault("the current word is out of sight");
    }
  }
  return faults;
}"""


def faults(page):
    page.emulate_media(reduced_motion="reduce")
    return page.locator(".player").evaluate(_FAULTS)


def shown(page):
    """The player's visible text, and where each mark of its trees and charts is drawn."""
    marks = page.locator(".stage svg *, .plot svg *").evaluate_all(
        "(all) => all.map((each) => each.getBoundingClientRect()).map((box) => [box.x, box.y])"
    )
    return page.locator(".player").inner_text(), [[round(x), round(y)] for x, y in marks]
