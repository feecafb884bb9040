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
const LINKED_SWITCHES = ["hide", "whole", "present"];
const READING_FIELDS = ["reading", "second_reading"]; // in the URL, one for each pane
const KEYS =
  "← → word · ↑ ↓ reading · Home, End · Space play · H hide unread words · W whole tree · " +
  "P present · D dark or light · Tab, then Enter, for everything else";

// The last view of each page. It is kept on the window, because this script may be loaded again.
const lastViews = (window.incparseViews ??= new Map());

const icon = (name) => svg("svg", { viewBox: "0 0 24 24" }, svg("path", { d: ICONS[name] }));

class Player extends Frame {
  settings = { hide: false, whole: false, help: false, present: false };

  /**
   * `data` has `scripts` (one or two), `panes` (the options of each), `start` (the word to open
   * at) and perhaps `address` (the fields of the page's URL). If only the beam or the model has
   * changed, the player stays at the same word and the same reading.
   */
  load(data) {
    const sentences = data.scripts.map((script) => script.words);
    const subject = JSON.stringify([sentences, data.panes?.map((pane) => pane.offset), data.start]);
    const options = (side) => data.panes?.[side] ?? {};
    const first = !this.panes;
    const same = subject === this.subject;
    const choices = same ? this.panes.map((pane) => pane.choice) : [];
    Object.assign(this, { data, subject });
    this.stop();
    this.panes = data.scripts.map((script, side) => new Pane(this, script, options(side)));
    this.last = Math.max(...this.panes.map((pane) => pane.offset + pane.script.words.length));
    const view = first && data.address ? this.linkedView() : {};
    for (const name of LINKED_SWITCHES) this.settings[name] ||= view[name] === "1";
    this.build();
    const word = Number.parseInt(view.word) || data.start;
    const start = word ? word - 1 : this.settings.hide ? 0 : this.last;
    this.go(same ? this.position : start, same ? this.fresh : start === this.last);
    this.panes.forEach((pane, side) => {
      if (choices[side]) pane.chooseAgain(choices[side]);
      else if (view[READING_FIELDS[side]]) pane.chooseNamed(view[READING_FIELDS[side]]);
    });
    if (this.panes.some((pane) => pane.choice)) this.show();
    if (first && this.settings.whole) this.root.scrollIntoView();
    // The control that chose this sentence shows its words for as long as it has the focus.
    const chooser = document.activeElement?.closest(UNREAD) && document.activeElement;
    if (chooser && (first || !(same || this.tabbing || chooser.matches(BUSY)))) this.focus();
  }

  /** At the full parse every word has been read, so nothing is left to hide. */
  get hiding() {
    return this.settings.hide && this.position < this.last;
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
      { class: "transport", onclick: () => this.fillPhone() },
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
    this.chart.show(this.position, this.hiding);
    for (const pane of this.panes) pane.show();
    document.documentElement.dataset.unread = this.hiding ? "hidden" : "shown";
    if (this.settings.help) refill(this.help, html("p", {}, KEYS), this.glossaryInUse());
    if (this.data.address) this.saveView();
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
    delete document.documentElement.dataset.unread;
  }

  toggle(name) {
    this.settings[name] = !this.settings[name];
    if (name === "whole") for (const pane of this.panes) pane.stage.pins.clear();
    this.applySettings();
    this.show();
    if (name === "whole" && this.settings.whole) this.root.scrollIntoView();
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
    const entries = this.panes.flatMap(({ script, position }) =>
      script.moments.slice(0, this.hiding ? position + 1 : Infinity).flatMap((each) => each.trees),
    );
    const labels = new Set(entries.flatMap((entry) => entry[2].split(/\s/)));
    const keys = Object.keys(GLOSSARY).filter((key) => /^[a-z]/.test(key) || labels.has(key));
    return html(
      "ul",
      {},
      keys.map((key) => html("li", {}, glossaryEntry(key))),
    );
  }

  /** The view that the URL asks for. The page bar gives a bare URL, which means the last view. */
  linkedView() {
    const fields = location.search || lastViews.get(location.pathname);
    const view = Object.fromEntries(new URLSearchParams(fields));
    const differs = ([name, value]) => name in view && view[name] !== `${value}`;
    if (!Object.entries(this.data.address).some(differs)) return view;
    return Object.fromEntries(LINKED_SWITCHES.map((name) => [name, view[name]]));
  }

  saveView() {
    const view = { ...this.data.address, word: this.position + 1 };
    this.panes.forEach((pane, side) => pane.chosen && (view[READING_FIELDS[side]] = pane.name));
    for (const name of LINKED_SWITCHES) if (this.settings[name]) view[name] = 1;
    lastViews.set(location.pathname, view);
    this.writeAddress(view);
  }
}
