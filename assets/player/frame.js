// What the player and the game share: a root element, explanations, the legend and the keys.

const LEGEND = ["frontier", "anchor", "path", "foot"];
const TYPING = "input, textarea, select, [role=slider], [role=combobox], [role=listbox]";
const ELSEWHERE = "[role=dialog], [role=menu], [role=tablist], [role=radiogroup], [role=grid]";

function glossaryEntry(key) {
  const [name, meaning, example] = GLOSSARY[key];
  const parts = example
    .split(/[[\]]/)
    .map((part, index) => (index % 2 ? html("u", {}, part) : part));
  const title = /^[a-z]/.test(key) ? name : `${key}: ${name}`;
  return [html("b", {}, title), meaning && `. ${meaning}`, html("em", {}, "Example: ", parts)];
}

class Frame {
  /** `send(name, value)` sends a message to the server. A saved player has no `send`. */
  constructor(parent, send) {
    this.send = send;
    this.tip = html("div", { class: "tip", role: "tooltip", popover: "manual" });
    this.root = html("div", { class: "incparse player", tabindex: -1 });
    parent.append(this.root);
    this.root.onpointerover = (event) => this.explain(event.target);
    this.root.onpointerleave = (event) => event.pointerType === "mouse" && this.explain(null);
    this.root.addEventListener("focusin", ({ target }) => {
      if (target.matches(":focus-visible")) this.explain(target);
    });
    this.listening = new AbortController();
    const { signal } = this.listening;
    document.addEventListener("keydown", (event) => this.press(event), { signal });
    document.addEventListener("scroll", () => this.explain(null), { signal, capture: true });
  }

  close() {
    this.listening.abort();
  }

  press(event) {
    const target = event.composedPath()[0];
    const inside = this.root.contains(target);
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    if (!this.root.checkVisibility() || target.closest?.(`${TYPING}, ${ELSEWHERE}`)) return;
    if (event.key === " " && target.closest?.("button, a, summary")) return;
    const action = this.keys(inside)[event.key.length > 1 ? event.key : event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    this.explain(null);
    action();
  }

  explain(target) {
    const source = target?.closest("[data-explain], [data-note]");
    const { explain, note } = source?.dataset ?? {};
    const known = note || Object.hasOwn(GLOSSARY, explain ?? "");
    if (!this.tip.isConnected) return;
    this.tip.togglePopover(false);
    if (!known) return;
    refill(this.tip, note ?? glossaryEntry(explain));
    this.tip.togglePopover(true);
    const { left, right, top, bottom } = source.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = this.tip;
    this.tip.style.left = `${clamp((left + right - width) / 2, 6, innerWidth - width - 6)}px`;
    this.tip.style.top = `${top > height + 70 ? top - height - 8 : bottom + 8}px`;
  }

  legend() {
    const item = (role) =>
      html("span", { class: role, tabindex: 0, "data-explain": role }, GLOSSARY[role][0]);
    return html("div", { class: "legend" }, LEGEND.map(item));
  }
}
