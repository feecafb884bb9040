// The beam over time: each reading is a band as wide as its probability, likeliest on top.

const BAND_GAP = 2;
const LEAST_BAND = 2;

class Bands extends Chart {
  constructor(script, jump) {
    super("The beam over time: one band for each reading", script.moments.length);
    Object.assign(this, { script, jump });
    this.element.prepend(html("h3", {}, html("span", {}, "The ", explained("beam"), " over time")));
  }

  marks() {
    const { moments, words } = this.script;
    const columns = moments.slice(0, this.shown).map((moment) => this.stacked(moment.bands));
    const eventful = (position) => (moments[position].change ? 10 : 0);
    this.canvas.classList.toggle("dense", this.pitch < 34);
    this.half = Math.min(13, this.pitch / 4);
    return [
      columns.slice(1).map((column, index) => this.ribbons(columns[index], column, index + 1)),
      columns.map((column, position) => column.map((band) => this.block(band, position))),
      this.script.followed && this.stars(columns),
      this.axis([...words, "end"], 0, this.height - AXIS_HEIGHT / 2, eventful),
    ];
  }

  stacked(bands) {
    const room = this.height - AXIS_HEIGHT - 2 - bands.length * (BAND_GAP + LEAST_BAND);
    let bottom = 2;
    return bands.map((band) => {
      const [top, height] = [bottom + BAND_GAP, LEAST_BAND + room * band.probability];
      bottom = top + height;
      return { ...band, top, height };
    });
  }

  opener(band, position) {
    const onclick = () => this.jump(position, band.places[0]);
    const note = `${band.letter && `${band.letter}: `}${band.caption}, ${percent(band.probability)}`;
    return { "data-letter": band.letter, "data-note": note, onclick };
  }

  block(band, position) {
    const [x, { top, height }] = [this.centre(position), band];
    const lettered = height >= 14 && this.half >= 6;
    return svg(
      "g",
      { class: "block", "data-position": position, ...this.opener(band, position) },
      svg("rect", { x: x - this.half, y: top, width: 2 * this.half, height }),
      lettered && svg("text", { x, y: top + height / 2 }, band.letter),
    );
  }

  /** Join each band to those that grew from it. A band that has none narrows to a cross. */
  ribbons(earlier, later, position) {
    const [left, right] = [
      this.centre(position - 1) + this.half,
      this.centre(position) - this.half,
    ];
    const middle = (left + right) / 2;
    const outline = (top, bottom, endTop, endBottom, end = right) =>
      `M${left} ${top}C${middle} ${top} ${middle} ${endTop} ${end} ${endTop}V${endBottom}` +
      `C${middle} ${endBottom} ${middle} ${bottom} ${left} ${bottom}Z`;
    const entered = later.map((band) => band.top);
    return earlier.flatMap((source) => {
      const shares = later.map((band) => band.inflows[source.letter]);
      const total = shares.reduce((sum, share) => sum + (share ?? 0), 0);
      if (shares.every((share) => share === undefined)) {
        const y = source.top + source.height / 2;
        const d = outline(source.top, source.top + source.height, y, y, middle);
        const taper = svg("path", { class: "ribbon", d, ...this.opener(source, position - 1) });
        const crossed = source.letter && source.height > 5 && this.pitch > 24;
        return [taper, crossed && svg("text", { class: "cross", x: middle + 5, y }, "✕")];
      }
      let top = source.top;
      return later.map((band, index) => {
        if (!shares[index]) return null;
        const out = (source.height * shares[index]) / total;
        const into = (band.height * shares[index]) / band.probability;
        const d = outline(top, (top += out), entered[index], (entered[index] += into));
        return svg("path", { class: "ribbon", d, ...this.opener(band, position) });
      });
    });
  }

  /** Mark the followed reading on its band, for as long as the beam has it. */
  stars(columns) {
    return columns.map((column, position) => {
      const { followed } = this.script.moments[position];
      if (!followed.alive) return null;
      const band = column[followed.band] ?? column.at(-1);
      const x = Math.min(this.centre(position) + this.half + 7, this.width - 7);
      return svg("text", { class: "star", x, y: Math.max(7, band.top + band.height / 2) }, "★");
    });
  }
}
