// Be the parser: pick an anchor on the tree, then a path. The server offers and ranks the steps.

const RULES = [
  "Build the sentence's tree as the parser does: one word at a time, without seeing the next.",
  "Give the first word a tag. For each later word, click the numbered node that it joins, and " +
    "then the path of new nodes that leads down to it.",
  "The network ranks each of your steps. If a word has no good place, undo your earlier steps.",
];

class Game extends Frame {
  constructor(parent) {
    super(parent);
    this.stage = new Stage(() => {});
    this.message = html("div", { class: "message", "aria-live": "polite" });
    this.side = html("div", { class: "side" });
  }

  load(data) {
    const { words, steps } = (this.data = data);
    this.offers = data.offers.map(([depth, code, usual]) => {
      return { depth, code, usual, tag: pathFrom(code).foot };
    });
    const playing = this.root.matches(":focus-within");
    this.tree = steps.reduce((root, step, index) => extended(root, ...step, words[index]), null);
    this.depths = [...new Set(this.offers.map((offer) => offer.depth))].sort((a, b) => a - b);
    this.askedTag = null; // a tag that is not listed at first, which the student has asked for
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
    const rules = RULES.map((text) => html("li", {}, text));
    const picture = this.tree ? this.stage.element : html("ol", { class: "rules" }, rules);
    const board = this.finished ? [] : [picture, this.side, html("footer", {}, this.legend())];
    this.root.className = `incparse player game ${this.finished ? "finished" : ""}`;
    this.root.dataset.position = steps.length;
    refill(this.root, sentence.element, tools, this.message, board, this.tip);
    sentence.show(steps.length, true);
    this.writeAddress(data.address);
    if (playing) this.fillPhone();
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
    this.explain(null); // after a tap, it would cover the tree
    this.show();
    this.side.querySelector(".candidate, select").focus({ preventScroll: true });
  }

  show() {
    const { words, steps, feedback, warning } = this.data;
    const word = quoted(words[steps.length] ?? "");
    const task = this.finished
      ? "Done."
      : !this.depths.length
        ? `No path joins ${word} to your tree: a dead end. Undo, and try another way.`
        : !this.tree
          ? `To start, click a tag for ${word}.`
          : this.depth === null
            ? `Where does ${word} attach? Click a numbered node.`
            : `Click a connection path for ${word}.`;
    const verdict = warning
      ? html("p", { class: "breakdown" }, html("b", {}, "! "), warning)
      : html("p", {}, feedback);
    refill(this.message, html("p", {}, html("b", {}, task)), verdict);
    refill(this.side, this.tree && this.anchorRows(), this.depth !== null && this.pathRows());
    this.draw(null);
  }

  /** The tree so far, or with an offered path drawn in place. */
  draw(offer) {
    const { words, steps } = this.data;
    const root = offer
      ? extended(this.tree, offer.depth, offer.code, words[steps.length])
      : this.tree;
    if (!this.tree) return;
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
      { class: this.depth === null ? "anchors" : "anchors picked" },
      html("h3", {}, explained("anchor", "Anchor")),
      this.depths.map(anchor),
    );
  }

  pathRows() {
    const here = this.offers.filter((offer) => offer.depth === this.depth);
    const tags = this.askedTag ? [this.askedTag] : this.data.tags;
    const offers = here.filter((offer) => tags.includes(offer.tag));
    const shown = offers.filter((offer) => offer.usual || this.rare);
    const group = ([tag, members]) => [
      this.tree && html("h4", {}, html("b", { "data-explain": tag }, tag), GLOSSARY[tag]?.[0]),
      members.map((offer) => this.pathRow(offer)),
    ];
    const more = () => {
      this.rare = true;
      this.show();
    };
    return html(
      "section",
      { class: "candidates group", onpointerleave: () => this.draw(null) },
      html("h3", {}, this.tree ? explained("path", "Connection path") : explained("foot", "Tag")),
      [...Map.groupBy(shown, (offer) => offer.tag)].map(group),
      !shown.length && html("p", {}, `No path joins ${tags.join(" or ")} to this node.`),
      shown.length < offers.length &&
        html("button", { class: "link", onclick: more }, "Rarer paths"),
      this.tagMenu(new Set(here.map((offer) => offer.tag))),
    );
  }

  tagMenu(tags) {
    const option = (tag) => html("option", { value: tag }, `${tag} ${GLOSSARY[tag]?.[0] ?? ""}`);
    const onchange = ({ target }) => {
      this.askedTag = target.value;
      this.show();
    };
    const menu = html(
      "select",
      { "aria-label": "Another tag", "data-id": "tags", onchange },
      html("option", { value: "" }, this.askedTag ? "The usual tags" : "Another tag…"),
      [...tags].map(option),
    );
    return Object.assign(menu, { value: tags.has(this.askedTag) ? this.askedTag : "" });
  }

  pathRow(offer) {
    const onclick = () => this.act({ kind: "step", depth: offer.depth, code: offer.code });
    const label = [pathLabel(offer.code), !this.tree && GLOSSARY[offer.tag]?.[0]];
    const button = row({ id: offer.code, kind: "candidate", onclick }, label);
    button.onpointerenter = button.onfocus = () => this.draw(offer);
    return button;
  }
}
