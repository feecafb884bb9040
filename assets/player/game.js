// Be the parser: pick an anchor on the tree, then a path. The server offers and ranks the steps.

class Game extends Frame {
  constructor(parent) {
    super(parent);
    this.stage = new Stage(() => {});
    this.message = html("div", { class: "message", "aria-live": "polite" });
    this.side = html("div", { class: "side" });
  }

  load(data) {
    const { words, steps, offers } = (this.data = data);
    const playing = this.root.matches(":focus-within");
    this.tree = steps.reduce((root, step, index) => extended(root, ...step, words[index]), null);
    this.depths = [...new Set(offers.map((offer) => offer.depth))].sort((a, b) => a - b);
    this.depth = this.depths.length === 1 ? this.depths[0] : null;
    this.rare = false;
    this.finished = steps.length === words.length;
    const moments = [...words, ""].map(() => ({ surprisal: null }));
    const sentence = new Words({ words, moments }, () => {});
    const button = (kind, label) =>
      html(
        "button",
        { disabled: steps.length ? null : "", onclick: () => this.act({ kind }) },
        label,
      );
    const tools = html(
      "div",
      { class: "tools" },
      button("undo", "Undo"),
      button("restart", "Restart"),
    );
    const board = this.finished
      ? []
      : [this.stage.element, this.side, html("footer", {}, this.legend())];
    this.root.className = `incparse player game ${this.finished ? "finished" : ""}`;
    this.root.dataset.position = steps.length;
    refill(this.root, sentence.element, tools, this.message, board, this.tip);
    sentence.show(steps.length, true);
    this.show();
    if (playing) this.focus();
  }

  keys() {
    const undo = () => this.act({ kind: "undo" });
    const anchors = this.depths.map((depth, index) => [index + 1, () => this.pick(depth)]);
    return { Backspace: undo, u: undo, ...Object.fromEntries(anchors) };
  }

  act(request) {
    this.send("request", { ...request, position: this.data.steps.length, time: Date.now() });
  }

  pick(depth) {
    this.depth = depth;
    this.show();
    this.side.querySelector(".candidate").focus({ preventScroll: true });
  }

  show() {
    const { words, steps, feedback } = this.data;
    const word = quoted(words[steps.length] ?? "");
    const task = this.finished
      ? "Done."
      : !this.depths.length
        ? `No path joins ${word} to your tree: a dead end. Undo, and try another way.`
        : !this.tree
          ? `Pick a tag for ${word}.`
          : this.depth === null
            ? `Where does ${word} attach? Click a numbered node.`
            : `Pick a connection path for ${word}.`;
    refill(this.message, html("p", {}, html("b", {}, task)), feedback && html("p", {}, feedback));
    refill(this.side, this.tree && this.anchorRows(), this.depth !== null && this.pathRows());
    this.draw(null);
  }

  /** The tree so far, or with an offered path drawn in place. */
  draw(offer) {
    const { words, steps } = this.data;
    const root = offer
      ? extended(this.tree, offer.depth, offer.code, words[steps.length])
      : this.tree;
    if (!root) return this.stage.clear();
    const keys = frontierOf(this.tree).map(({ node, start }) => keyOf(node, start));
    const roleAt = (key, depth) => [key, depth === this.depth ? "anchor" : "frontier"];
    this.stage.show({
      root,
      words,
      roles: offer ? rolesAfter(root, offer.depth, offer.code) : new Map(keys.map(roleAt)),
      badges: new Map(this.depths.map((depth, index) => [keys[depth], index + 1])),
      highest: 0,
      largest: root,
      pick: (key) => this.pick(keys.indexOf(key)),
    });
  }

  anchorRows() {
    const frontier = frontierOf(this.tree);
    const anchor = (depth, index) =>
      row(
        { id: `anchor-${depth}`, chosen: depth === this.depth, onclick: () => this.pick(depth) },
        anchorName(this.data.words, frontier[depth], index + 1),
      );
    return html(
      "section",
      {},
      html("h3", {}, explained("anchor", "Anchor")),
      this.depths.map(anchor),
    );
  }

  pathRows() {
    const offers = this.data.offers.filter((offer) => offer.depth === this.depth);
    const shown = offers.filter((offer) => offer.usual || this.rare);
    const group = ([tag, members]) => [
      html("h4", {}, html("b", { "data-explain": tag }, tag), GLOSSARY[tag]?.[0]),
      members.map((offer) => this.pathRow(offer)),
    ];
    const byTag = Map.groupBy(shown, (offer) => pathFrom(offer.code).foot);
    const more = () => {
      this.rare = true;
      this.show();
    };
    return html(
      "section",
      { class: "candidates group", onpointerleave: () => this.draw(null) },
      html("h3", {}, explained("path", "Connection path")),
      [...byTag].map(group),
      shown.length < offers.length &&
        html("button", { class: "link", onclick: more }, "Rarer paths"),
    );
  }

  pathRow(offer) {
    const onclick = () => this.act({ kind: "step", depth: offer.depth, code: offer.code });
    const button = row({ id: offer.code, kind: "candidate", onclick }, pathLabel(offer.code));
    button.onpointerenter = button.onfocus = () => this.draw(offer);
    return button;
  }
}
