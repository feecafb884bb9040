// The sentence as a row of buttons, each with its surprisal and with what happened there.

const FULL_BAR_BITS = 20;

class Words {
  constructor(script, go) {
    this.script = script;
    this.buttons = script.moments.map((moment, position) =>
      html(
        "button",
        { class: "token", tabindex: -1, onclick: () => go(position) },
        html("span", { class: "text" }),
        html("span", { class: "under" }, this.surprisal(moment), this.marks(moment, position)),
      ),
    );
    this.buttons.at(-1).classList.add("end");
    const measured = script.moments.some((moment) => moment.surprisal !== null);
    const unit = html("span", { class: "unit" }, explained("surprisal", "surprisal"));
    const kind = measured ? "words measured" : "words";
    const attributes = { class: kind, role: "group", "aria-label": "The sentence" };
    this.element = html("div", attributes, measured && unit, this.buttons);
  }

  surprisal({ surprisal }) {
    if (surprisal === null) return null;
    const share = Math.min(100, (100 * surprisal) / FULL_BAR_BITS);
    const attributes = { class: "bits", style: `--share:${share}%`, "data-explain": "surprisal" };
    return html("span", attributes, surprisal.toFixed(1));
  }

  marks(moment, position) {
    const mark = (key, sign) => html("b", { class: key, "data-explain": key }, sign);
    return [
      moment.change && mark("change", "↺"),
      position === this.script.breakdown && mark("breakdown", "!"),
      position === this.script.followed?.lost && mark("followed", "✕"),
    ];
  }

  show(current, hidden) {
    this.buttons.forEach((button, position) => {
      const state = position < current ? "read" : position === current ? "current" : "unread";
      const shown = state === "unread" && hidden ? "hidden" : state;
      if (button.dataset.state === shown) return;
      button.dataset.state = shown;
      button.setAttribute("aria-current", shown === "current");
      const word = this.script.words[position] ?? "end";
      button.firstChild.textContent = shown === "hidden" ? "···" : shortened(word);
    });
    reveal(this.buttons[current], this.element);
  }
}
