// The player: steps through one sentence, or two side by side, without asking the server.

const PLAY_MILLISECONDS = 1300;
const ICONS = {
  first: "M6 5h2v14H6zM19 5v14L9 12z",
  back: "M15.5 4.5 17 6l-6 6 6 6-1.5 1.5L8 12z",
  next: "M8.5 4.5 7 6l6 6-6 6 1.5 1.5L16 12z",
  last: "M16 5h2v14h-2zM5 5v14l10-7z",
  play: "M7 4v16l13-8z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
};
const SWITCHES = {
  hide: ["Hide unread", "h"],
  whole: ["Whole tree", "w"],
  help: ["Help", "?"],
  present: ["Present", "p"],
};
const KEYS =
  "← → word · ↑ ↓ reading · Home, End · Space play · H hide unread words · W whole tree · " +
  "P present · D dark or light · Tab, then Enter, for everything else";

const icon = (name) => svg("svg", { viewBox: "0 0 24 24" }, svg("path", { d: ICONS[name] }));

class Player extends Frame {
  settings = { hide: false, whole: false, help: false, present: false };

  /**
   * `data` has `scripts` (one or two), `panes` (the options of each), `start` (the word to open
   * at) and perhaps `address` (the fields of the page's URL). If only the beam or the model has
   * changed, the player stays at the same word.
   */
  load(data) {
    const sentences = data.scripts.map((script) => script.words);
    const subject = JSON.stringify([sentences, data.panes?.map((pane) => pane.offset), data.start]);
    const options = (side) => data.panes?.[side] ?? {};
    const first = !this.panes;
    const same = subject === this.subject;
    Object.assign(this, { data, subject });
    this.stop();
    this.panes = data.scripts.map((script, side) => new Pane(this, script, options(side)));
    this.last = Math.max(...this.panes.map((pane) => pane.offset + pane.script.words.length));
    if (first && data.address) this.readAddress();
    this.build();
    const start = data.start ? data.start - 1 : this.settings.hide ? 0 : this.last;
    this.go(same ? this.position : start, same ? this.fresh : start === this.last);
    if (!first && !same && document.activeElement?.matches("input[type=text]")) {
      this.root.focus({ preventScroll: true }); // so that the arrow keys work after Enter
    }
  }

  /** A whole forest, which the server sent on request. */
  receive({ position, place, forest }) {
    this.panes[0].script.moments[position].forests[place] = forest;
    this.panes[0].show();
  }

  build() {
    const [pane, other] = this.panes;
    this.help = html("div", { class: "help", tabindex: 0 });
    this.tools = html("div", { class: "tools" });
    this.chart = other
      ? new Curves(this.panes, this.last + 1, (position) => this.go(position))
      : new Bands(pane.script, (position, place) => pane.jump(position, place));
    const half = (each, side) =>
      html(
        "div",
        { class: `half side-${side}` },
        html("h3", {}, `${["●", "■"][side]} ${each.title}`),
        [each.words.element, each.message, each.stage.element],
      );
    const transport = this.transport();
    const parts = other
      ? [this.panes.map(half), this.chart.element, pane.readings, other.readings]
      : [pane.words.element, pane.message, pane.stage.element, pane.side, this.chart.element];
    const footer = html("footer", {}, this.legend(), this.tools);
    this.root.classList.toggle("two", Boolean(other));
    refill(this.root, transport, parts, footer, this.help, this.tip);
    this.applySettings();
  }

  transport() {
    const button = (name, label, onclick) =>
      html("button", { "aria-label": label, title: label, "data-id": name, onclick }, icon(name));
    this.playButton = html("button", { class: "play", onclick: () => this.play() });
    this.stop();
    return html(
      "div",
      { class: "transport" },
      button("first", "First word", () => this.go(0)),
      button("back", "Previous word", () => this.go(this.position - 1)),
      this.playButton,
      button("next", "Next word", () => this.next()),
      button("last", "Full parse", () => this.go(this.last)),
    );
  }

  keys(inside) {
    const toggles = Object.entries(SWITCHES).map(([name, [, key]]) => [
      key,
      () => this.toggle(name),
    ]);
    const shift = (by) => () => this.panes.forEach((pane) => pane.shift(by));
    const showing = ["help", "present"].find((name) => this.settings[name]);
    return {
      ArrowRight: () => this.next(),
      ArrowLeft: () => this.go(this.position - 1),
      Home: () => this.go(0),
      End: () => this.go(this.last),
      " ": () => this.play(),
      d: () => this.swapColours(),
      Escape: showing && (() => this.toggle(showing)),
      ...Object.fromEntries(toggles),
      // These scroll the page, unless the player has the focus. Clickers send PageUp and PageDown.
      ...((inside || this.settings.present) && {
        ArrowDown: shift(1),
        ArrowUp: shift(-1),
        PageDown: () => this.next(),
        PageUp: () => this.go(this.position - 1),
      }),
    };
  }

  go(position, fresh = false) {
    this.stop();
    this.fresh = fresh; // opened at the full parse, and not yet moved
    this.position = clamp(position, 0, this.last);
    for (const pane of this.panes) pane.moveTo(this.position - pane.offset);
    this.show();
  }

  next() {
    this.go(this.fresh ? 0 : this.position + 1);
  }

  show() {
    this.root.dataset.position = this.position;
    this.chart.show(this.position, this.settings.hide);
    for (const pane of this.panes) pane.show();
    clearTimeout(this.addressTimer);
    if (this.data.address) this.addressTimer = setTimeout(() => this.writeAddress(), 120);
  }

  play() {
    if (this.timer) return this.stop();
    const advance = () => {
      this.go(this.position < this.last ? this.position + 1 : 0);
      if (this.position === this.last) return;
      this.timer = setTimeout(advance, PLAY_MILLISECONDS);
      refill(this.playButton, icon("pause"), "Pause");
    };
    advance();
  }

  stop() {
    clearTimeout(this.timer);
    this.timer = null;
    if (this.playButton) refill(this.playButton, icon("play"), "Play");
  }

  close() {
    super.close();
    this.stop();
    clearTimeout(this.addressTimer);
  }

  toggle(name) {
    this.settings[name] = !this.settings[name];
    if (name === "whole") for (const pane of this.panes) pane.stage.pins.clear();
    this.applySettings();
    this.show();
  }

  swapColours() {
    const dark = getComputedStyle(this.root).backgroundColor !== "rgb(255, 255, 255)";
    if (this.settings.present) this.root.style.colorScheme = dark ? "light" : "dark";
  }

  applySettings() {
    const { present, help } = this.settings;
    if (present !== this.root.matches(":popover-open")) {
      this.root.popover = present ? "manual" : null; // a popover covers the page, whatever it holds
      this.root.style.colorScheme = "";
      if (present) this.root.showPopover();
    }
    this.root.classList.toggle("whole", this.settings.whole);
    this.help.hidden = !help;
    if (help) refill(this.help, html("p", {}, KEYS), this.glossaryInUse());
    const tool = (id, label, onclick, pressed) =>
      html("button", { "data-id": id, "aria-pressed": pressed, onclick }, label);
    const requests = present ? [] : Object.entries(this.data.requests ?? {});
    refill(
      this.tools,
      requests.map(([kind, label]) => tool(kind, label, () => this.panes[0].request(kind))),
      present && tool("colours", "Dark or light", () => this.swapColours()),
      Object.entries(SWITCHES).map(([name, [label]]) =>
        tool(name, label, () => this.toggle(name), this.settings[name]),
      ),
    );
  }

  /** The glossary: every term, and every label that occurs in a tree of some beam. */
  glossaryInUse() {
    const entries = this.panes.flatMap(({ script }) =>
      script.moments.flatMap((each) => each.trees),
    );
    const labels = new Set(entries.flatMap((entry) => entry[2].split(/\s/)));
    const keys = Object.keys(GLOSSARY).filter((key) => /^[a-z]/.test(key) || labels.has(key));
    return html(
      "ul",
      {},
      keys.map((key) => html("li", {}, glossaryEntry(key))),
    );
  }

  readAddress() {
    const fields = new URLSearchParams(location.search);
    for (const name of ["hide", "present"]) this.settings[name] = fields.get(name) === "1";
  }

  writeAddress() {
    const fields = new URLSearchParams({ ...this.data.address, word: this.position + 1 });
    for (const name of ["hide", "present"]) if (this.settings[name]) fields.set(name, 1);
    if (this.root.isConnected) history.replaceState(history.state, "", `?${fields}`);
  }
}
