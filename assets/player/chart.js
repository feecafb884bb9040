// A chart with one column for each step, words under the columns, and a moving cursor.

const AXIS_HEIGHT = 22;
const COLUMNS_AT_ONCE = 12; // while words are hidden, the chart grows by this many columns

class Chart {
  constructor(name, count) {
    this.count = this.shown = count; // how many columns there are, and how many are drawn
    this.canvas = svg("svg", { role: "img", "aria-label": name });
    this.frame = html("div", { class: "plot" }, this.canvas);
    this.element = html("div", { class: "chart" }, this.frame);
    this.left = 0;
    this.axes = 1; // rows of words
    this.widthOf = textMeasurer(this.frame, "16px");
    new ResizeObserver(() => this.draw()).observe(this.frame);
  }

  centre = (column) => this.left + (column + 0.5) * this.pitch;

  draw() {
    [this.width, this.height] = [this.frame.clientWidth, this.frame.clientHeight];
    if (!this.width) return;
    const room = COLUMNS_AT_ONCE * Math.ceil(this.shown / COLUMNS_AT_ONCE);
    this.pitch = (this.width - this.left) / (this.hidden ? room : this.count);
    const box = { y: 1, width: this.pitch, height: this.height - AXIS_HEIGHT * this.axes, rx: 4 };
    this.cursor = svg("rect", { class: "cursor", ...box });
    filled(this.canvas, { width: this.width, height: this.height }, []);
    refill(this.canvas, this.marks(), this.cursor);
    this.placeCursor();
  }

  /** Words under their columns. Of words that would overlap, the one with most weight is kept. */
  axis(words, firstColumn, y, weight = () => 0) {
    const read = words.slice(0, Math.max(0, this.shown - firstColumn));
    const labels = read.map((whole, index) => {
      const word = shortened(whole, 12);
      const priority = weight(index) + Math.min(word.length, 5);
      return { word, priority, x: this.centre(firstColumn + index), half: this.widthOf(word) / 2 };
    });
    const kept = [];
    for (const label of labels.sort((first, second) => second.priority - first.priority)) {
      const { x, half } = label;
      const clear = kept.every((other) => Math.abs(other.x - x) >= other.half + half + 5);
      if (clear && x - half >= this.left && x + half <= this.width) kept.push(label);
    }
    return kept.map(({ word, x }) => svg("text", { class: "axis", x, y }, word));
  }

  /** If `hidden`, nothing that is drawn depends on a later column, not even the scales. */
  show(column, hidden) {
    const shown = hidden ? column + 1 : this.count;
    const changed = shown !== this.shown || hidden !== this.hidden;
    Object.assign(this, { column, hidden, shown });
    if (changed && this.cursor) this.draw();
    else this.placeCursor();
  }

  placeCursor() {
    this.cursor?.setAttribute("x", this.centre((this.column ?? 0) - 0.5));
  }
}
