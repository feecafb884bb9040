// The stage draws one tree at a time, and moves its nodes smoothly to where they are in the next.

const FONT_SIZE = 18;
const [TIGHT_ROW, LEAST_ROW, MOST_ROW] = [27, 32, 52]; // tight only if nothing else fits
const HALF_HEIGHT = 11;
const MARGIN = 10;
const [SMALLEST_SCALE, LARGEST_SCALE] = [0.6, 1.45];
const LEGIBLE_SCALE = 16 / FONT_SIZE;
const PACKINGS = [12, -Infinity]; // tried in turn on a whole tree that is too wide; see `packed`
const MOVE_MILLISECONDS = 220;

class Stage {
  /** `showWhole` is called when the user asks for what is above the top of the picture. */
  constructor(showWhole) {
    this.showWhole = showWhole;
    this.canvas = svg("svg", { role: "group", "aria-label": "The tree" });
    this.element = html("div", { class: "stage" }, this.canvas);
    this.pins = new Map();
    this.places = new Map(); // where each node is now, by key
    this.widthOf = textMeasurer(this.element, `600 ${FONT_SIZE}px`);
    this.plainWidthOf = textMeasurer(this.element, `${FONT_SIZE}px`);
    new ResizeObserver(() => {
      this.room = [this.element.offsetWidth - 2, this.element.offsetHeight - 2];
      this.draw(false);
    }).observe(this.element, { box: "border-box" });
    document.fonts.ready.then(() => {
      this.widthOf.forget();
      this.plainWidthOf.forget();
      this.draw(false);
    });
  }

  /**
   * Draw a scene, which has these fields:
   *   root, words     the tree and the sentence
   *   roles, badges   how nodes are highlighted and numbered, by node key
   *   highest         the depth of the highest node that must show
   *   finished        true for a full parse
   *   whole           true to fold nothing
   *   largest         the tree to leave room for
   *   pick            called with the key of a numbered node when it is clicked
   */
  show(scene) {
    // An anchor that has been wrapped is finished, so it too may fold.
    const growing = frontierOf(scene.root).slice(0, scene.finished ? 1 : Infinity);
    const added = [...scene.roles.keys()].filter((key) => scene.roles.get(key) === "path");
    const open = new Set([...growing.map(({ node, start }) => keyOf(node, start)), ...added]);
    this.scene = { badges: new Map(), ...scene, open };
    this.touched = null;
    const hurried = performance.now() - this.shownAt < MOVE_MILLISECONDS; // as when a key is held
    this.shownAt = performance.now();
    this.draw(!hurried);
  }

  draw(moving) {
    const [width, height] = this.room ?? [0, 0]; // asking the element would force a layout
    if (!this.scene || width <= 0) return;
    const { layout, scale, roomy } = this.arrange(width - 2 * MARGIN, height - 2 * MARGIN);
    const rows = layout.depth + 1;
    const spare = (height - 2 * MARGIN) / scale - 2 * HALF_HEIGHT - 4;
    const step = clamp(spare / rows, TIGHT_ROW, MOST_ROW);
    const across = Math.max(width / scale, layout.width + (2 * MARGIN) / scale);
    const down = Math.max(height / scale, rows * step + 2 * HALF_HEIGHT + (2 * MARGIN) / scale);
    const left = (across - Math.max(roomy, layout.width)) / 2;
    const baseline = down - MARGIN / scale - HALF_HEIGHT;
    for (const item of layout.items) {
      item.to = { x: left + item.x, y: baseline - (rows - item.depth) * step };
      item.wordY = layout.packed ? item.to.y + step : baseline;
      item.from = (moving && this.places.get(item.key)) || item.to;
      item.role = this.scene.roles.get(item.key) ?? "plain";
    }
    const size = { width: Math.floor(across * scale), height: Math.floor(down * scale) };
    filled(this.canvas, { ...size, viewBox: `0 0 ${across} ${down}` }, []);
    const parts = layout.items.map((item) => this.parts(item));
    refill(
      this.canvas,
      parts.map((part) => part.lines),
      parts.map((part) => part.labels),
    );
    this.element.classList.toggle(
      "folded",
      layout.items.some((item) => item.spread),
    );
    this.element.classList.toggle("packed", Boolean(layout.packed));
    this.animate(layout.items);
    if (size.width > width || size.height > height) this.follow(layout.items);
  }

  /** In a tree that overflows, scroll to the node last unfolded, or else to the newest word. */
  follow(items) {
    const target = items.find((item) => item.key === this.touched);
    const { x, y } = (target ?? (this.scene.finished ? items[0] : items.at(-1))).to;
    const scale = this.canvas.width.baseVal.value / this.canvas.viewBox.baseVal.width;
    this.element.scrollTo(x * scale - this.room[0] / 2, y * scale - this.room[1] / 3);
  }

  arrange(width, height) {
    const { scene, widthOf, pins } = this;
    const scaleFor = (layout, step) =>
      Math.min(width / layout.width, height / ((layout.depth + 1) * step + 2 * HALF_HEIGHT + 4));
    const small = scene.largest.size <= 30;
    const largest = small ? layOut(scene.largest, 0, widthOf) : { width: Infinity, depth: 0 };
    let scale = clamp(scaleFor(largest, LEAST_ROW + 4), 1, LARGEST_SCALE);
    let layout = null;
    if (scene.whole || scale > 1) {
      const pinned = (node, start) =>
        pins.get(keyOf(node, start)) === false ? abbreviated(scene.words, start, node.size) : null;
      layout = layOut(scene.root, 0, widthOf, pinned);
      const exactly = scene.finished ? this.plainWidthOf : widthOf; // a full parse has no bold
      for (const advance of scene.whole ? PACKINGS : []) {
        if (width / layout.width < LEGIBLE_SCALE) layout = packed(layout, exactly, advance);
      }
      const least = scene.whole ? SMALLEST_SCALE : 1;
      scale = clamp(scaleFor(layout, scene.whole ? TIGHT_ROW : LEAST_ROW), least, scale);
    }
    if (!scene.whole && scale === 1) {
      const depth = Math.floor((height - 2 * HALF_HEIGHT - 4) / LEAST_ROW) - 1;
      layout = fitted(scene, { width, depth }, widthOf, pins);
    }
    return { layout, scale, roomy: largest.width * scale <= width + 1 ? largest.width : 0 };
  }

  /** The SVG elements of one node. Those that are animated are also stored in `item`. */
  parts(item) {
    const { node, key, role, text, parent } = item;
    const half = this.widthOf(node.label) / 2 + 5;
    const badge = this.scene.badges.get(key);
    item.label = svg(
      "g",
      { class: `node ${role}`, "data-id": key, ...this.behaviour(item) },
      svg("rect", { x: -half, y: -HALF_HEIGHT, width: 2 * half, height: 2 * HALF_HEIGHT, rx: 5 }),
      svg("text", { "data-explain": node.label }, node.label),
      badge && this.badge(badge, half),
    );
    item.edge = parent && svg("path", { class: `edge ${edgeRole(parent.role, role)}` });
    if (text !== null) {
      const folded = node.children.length > 0;
      const acts = folded ? { onclick: item.label.onclick, "data-explain": "fold" } : {};
      item.stalk = svg("path", { class: folded ? "triangle" : "stalk", ...acts });
      item.word = svg("text", { class: `word ${role}` }, text);
      item.spread = folded ? this.widthOf(text) / 2 : 0;
    }
    return { lines: [item.edge, item.stalk], labels: [item.label, item.word] };
  }

  badge(number, half) {
    const place = { class: "badge", transform: `translate(${half + 6} ${-HALF_HEIGHT})` };
    return svg("g", place, svg("circle", { r: 10 }), svg("text", {}, `${number}`));
  }

  /** What a click, or Enter, does to a node. */
  behaviour({ node, key, text }) {
    const button = (name, onclick, tabindex = 0) => ({
      role: "button",
      "aria-label": name,
      tabindex,
      onclick,
      onkeydown: (event) => {
        if (!["Enter", " "].includes(event.key)) return;
        event.preventDefault();
        onclick();
      },
    });
    const pin = (pinned, unfolded) => () => {
      this.pins.set(pinned, unfolded);
      this.touched = pinned;
      this.draw(true);
    };
    if (this.scene.pick && this.scene.badges.has(key)) {
      return button(`Anchor ${node.label}`, () => this.scene.pick(key));
    }
    if (node.rank === "above") return button("Show the whole tree", this.showWhole);
    if (node.rank === "group") return button("Unfold", pin(ELIDED, true));
    if (!node.children.length || this.scene.open.has(key)) return {};
    if (text !== null) return button(`Unfold ${node.label}`, pin(key, true));
    return button(`Fold ${node.label}`, pin(key, false), this.pins.has(key) ? 0 : -1);
  }

  animate(items) {
    cancelAnimationFrame(this.frame);
    const stays = ({ from, to }) => from.x === to.x && from.y === to.y;
    const still = items.every(stays) || matchMedia("(prefers-reduced-motion: reduce)").matches;
    const began = performance.now();
    const advance = () => {
      const time = still ? 1 : Math.min(1, (performance.now() - began) / MOVE_MILLISECONDS);
      this.place(items, 1 - (1 - time) ** 3);
      if (time < 1) this.frame = requestAnimationFrame(advance);
    };
    advance();
  }

  place(items, progress) {
    this.places = new Map();
    for (const { key, from, to, parent, label, edge, stalk, word, wordY, spread } of items) {
      const [x, y] = [from.x + (to.x - from.x) * progress, from.y + (to.y - from.y) * progress];
      const above = parent && this.places.get(parent.key);
      const ground = wordY - HALF_HEIGHT - 1;
      this.places.set(key, { x, y });
      label.setAttribute("transform", `translate(${x} ${y})`);
      edge?.setAttribute("d", `M${above.x} ${above.y + HALF_HEIGHT}L${x} ${y - HALF_HEIGHT}`);
      word?.setAttribute("transform", `translate(${x} ${wordY})`);
      const base = spread ? `h${2 * spread}Z` : "";
      stalk?.setAttribute("d", `M${x} ${y + HALF_HEIGHT}L${x - spread} ${ground}${base}`);
    }
  }
}

function edgeRole(parent, child) {
  const added = child === "path" || child === "foot";
  if (parent === "path" || (parent === "anchor" && added)) return "path";
  return child === "plain" ? "plain" : "frontier";
}
