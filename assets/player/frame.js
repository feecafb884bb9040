// What the player and the game share: a root element, explanations, the legend and the keys.

const LEGEND = ["frontier", "anchor", "path", "foot"];
// These always keep their keys: a box for typing, and an open list, menu or dialog.
const BUSY = `textarea, [role=listbox], [role=menu], [role=dialog],
  input:not([type=radio], [type=checkbox], [type=range], [aria-expanded=false])`;
// These keep their keys only for someone who has come to them with Tab.
const CONTROLS = "input, select, [role=slider], [role=tablist], [role=radiogroup]";
const TABLES = "[data-testid=stDataFrame]";
const BUTTONS = "button, a, summary, [role=button]";
const UNREAD = "[class*=st-key-unread-]"; // see incparse/ui/widgets/unread.py
const SENTENCE_BOX = `${UNREAD} input[type=text]:not([role=combobox])`;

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
    const listen = (name, action) =>
      document.addEventListener(name, action, { signal, capture: true });
    listen("keydown", (event) => this.press(event));
    listen("pointerdown", () => (this.tabbing = false));
    listen("scroll", () => this.explain(null));
  }

  close() {
    this.listening.abort();
    clearTimeout(this.addressTimer);
  }

  focus() {
    this.root.focus({ preventScroll: true });
  }

  /** On a phone, scroll the page's own controls away: the screen has room only for the step. */
  fillPhone() {
    if (matchMedia("(max-width: 820px)").matches) this.root.scrollIntoView();
  }

  /** Put these fields into the page's URL, with no rerun. Browsers refuse very many changes. */
  writeAddress(fields) {
    const write = () => history.replaceState(history.state, "", `?${new URLSearchParams(fields)}`);
    clearTimeout(this.addressTimer);
    this.addressTimer = setTimeout(() => this.root.isConnected && write(), 120);
  }

  /** A control that was clicked still has the focus, but the keys come here and not to it. */
  press(event) {
    const { key } = event;
    const target = event.composedPath()[0];
    const within = (selector) => target.closest?.(selector);
    if (key === "Tab") this.tabbing = true;
    if (event.ctrlKey || event.metaKey || event.altKey || !this.root.checkVisibility()) return;
    if (key === "Enter" && !event.isComposing && within(SENTENCE_BOX)) {
      setTimeout(() => this.focus());
    }
    if (within(BUSY)) return;
    if (this.tabbing && (within(`${CONTROLS}, ${TABLES}`) || (key === " " && within(BUTTONS)))) {
      return;
    }
    const inside = this.root.contains(target) || within(CONTROLS);
    const action = this.keys(inside)[key.length > 1 ? key : key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    if (!this.tabbing) this.focus();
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
