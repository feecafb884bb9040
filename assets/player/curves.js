// The surprisal of two sentences, or of one under two models, on one aligned axis.

class Curves extends Chart {
  /** Each pane's first word stands in column `pane.offset`. */
  constructor(panes, count, go) {
    super("Surprisal of each word, in bits", count);
    this.panes = panes;
    this.left = 30;
    this.axes = 2;
    this.canvas.onclick = (event) => {
      const x = event.clientX - this.canvas.getBoundingClientRect().left;
      go(Math.floor((x - this.left) / this.pitch));
    };
    const key = ({ script, title }, side) => {
      const silent = script.moments.every((moment) => moment.surprisal === null);
      const text = `${["●", "■"][side]} ${title}${silent ? " (gives no surprisal)" : ""}`;
      return html("small", { class: `side-${side}` }, text);
    };
    const name = html("span", {}, explained("surprisal", "Surprisal"), ", in bits");
    this.element.prepend(html("h3", {}, name, panes.map(key)));
    this.element.classList.add("curves");
  }

  marks() {
    const values = this.panes.flatMap((pane) => this.points(pane).map(({ bits }) => bits));
    const top = 10 * Math.ceil(Math.max(10, ...values) / 10);
    const floor = this.height - this.axes * AXIS_HEIGHT;
    const y = (bits) => floor - ((floor - 10) * bits) / top;
    const grid = [0, top / 2, top].map((bits) => [
      svg("path", { class: "grid", d: `M${this.left} ${y(bits)}H${this.width}` }),
      svg("text", { class: "axis", x: this.left / 2, y: y(bits) }, `${bits}`),
    ]);
    return [...grid, ...this.panes.map((pane, side) => this.curve(pane, side, y, floor))];
  }

  points({ script, offset }) {
    return script.words
      .map((word, index) => ({
        word,
        bits: script.moments[index].surprisal,
        column: offset + index,
      }))
      .filter(({ bits, column }) => bits !== null && column < this.shown)
      .map((point) => ({ ...point, x: this.centre(point.column) }));
  }

  curve(pane, side, y, floor) {
    const points = this.points(pane);
    const dot = ({ word, bits, x }) => {
      const size = Math.min(5, this.pitch / 2);
      const box = { x: x - size, y: y(bits) - size, width: 2 * size, height: 2 * size };
      const note = `${quoted(word)}: ${bits.toFixed(1)} bits`;
      return svg("rect", { ...box, rx: side ? 0 : size, "data-note": note });
    };
    return svg(
      "g",
      { class: `curve side-${side}` },
      svg("polyline", { points: points.map(({ x, bits }) => `${x},${y(bits)}`).join(" ") }),
      points.map(dot),
      this.axis(pane.script.words, pane.offset, floor + (side + 0.65) * (AXIS_HEIGHT - 2)),
    );
  }
}
