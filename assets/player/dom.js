// Small helpers. Text always goes in as text nodes, never as markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== undefined && value !== null) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

const html = (name, attributes = {}, ...children) =>
  filled(document.createElement(name), attributes, children);

const svg = (name, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
const shortened = (word, most = 24) =>
  [...word].length > most ? `${[...word].slice(0, most - 1).join("")}…` : word;
const quoted = (word) => `“${shortened(word)}”`;

/** The same text as `percentage` in incparse/figures/captions.py gives. */
function percent(probability) {
  if (probability < 0.001) return "under 0.1%";
  if (probability >= 0.995 && probability < 1) return "over 99%";
  return `${(100 * probability).toFixed(probability < 0.0995 ? 1 : 0)}%`;
}

/** Text that the glossary explains when it is pointed at. */
const explained = (key, text = key) => html("span", { "data-explain": key }, text);

/** Replace an element's children, and keep the focus on the control with the same data-id. */
function refill(element, ...children) {
  const focused = element.getRootNode().activeElement;
  const id = element.contains(focused) && focused.dataset.id;
  element.replaceChildren();
  filled(element, {}, children);
  if (id) element.querySelector(`[data-id="${CSS.escape(id)}"]`)?.focus({ preventScroll: true });
}

/** Scroll only `box`, never the page, until `element` shows. */
function reveal(element, box) {
  if (!element) return;
  const inner = element.getBoundingClientRect();
  const outer = box.getBoundingClientRect();
  box.scrollTop += Math.min(0, inner.top - outer.top) + Math.max(0, inner.bottom - outer.bottom);
  box.scrollLeft += Math.min(0, inner.left - outer.left) + Math.max(0, inner.right - outer.right);
}

/** A row of a list: a button with a label, and a probability as a bar and a number. */
function row({ id, chosen, onclick, probability, kind = "" }, ...label) {
  return html(
    "button",
    { class: `row ${kind}`, "data-id": id, "aria-pressed": Boolean(chosen), onclick },
    html("span", { class: "label" }, ...label),
    probability !== undefined && [
      html("span", { class: "number" }, percent(probability)),
      html("span", { class: "bar" }, html("i", { style: `width:${100 * probability}%` })),
    ],
  );
}

/** A function that measures text in the element's typeface. Call `forget` when a font loads. */
function textMeasurer(element, font) {
  const context = document.createElement("canvas").getContext("2d");
  const widths = new Map();
  const widthOf = (text) => {
    if (!widths.size) context.font = `${font} ${getComputedStyle(element).fontFamily}`;
    if (!widths.has(text)) widths.set(text, context.measureText(text).width);
    return widths.get(text);
  };
  return Object.assign(widthOf, { forget: () => widths.clear() });
}
