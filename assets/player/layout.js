// Where each node is drawn: the layout of incparse/figures/layout.py, with folded phrases.

const GAP = 16;
const PACKED_GAP = 7;

/**
 * The nodes to draw, parents first, each with its depth and the x of its centre.
 * `folded(node, start)` gives the text to show under a phrase that is drawn as a triangle.
 */
function layOut(root, start, widthOf, folded = () => null) {
  const items = [];
  const waiting = [{ node: root, start, depth: 0, widest: 0, parent: null }];
  let width = 0;
  let depth = 0;
  while (waiting.length) {
    const item = waiting.pop();
    const { children, label, word } = item.node;
    const widest = Math.max(item.widest, widthOf(label));
    item.key = keyOf(item.node, item.start);
    item.text = children.length ? folded(item.node, item.start) : shortened(word);
    items.push(item);
    depth = Math.max(depth, item.depth);
    if (item.text !== null) {
      const slot = Math.max(widest, widthOf(item.text)) + GAP;
      item.x = width + slot / 2;
      width += slot;
      continue;
    }
    let next = item.start + item.node.size;
    for (const node of children.toReversed()) {
      next -= node.size;
      const inherited = children.length === 1 ? widest : 0;
      waiting.push({ node, start: next, depth: item.depth + 1, widest: inherited, parent: item });
    }
  }
  for (let place = items.length - 1; place >= 0; place--) {
    const item = items[place];
    if (item.last) item.x = (items[place + 1].x + item.last.x) / 2;
    if (item.parent) item.parent.last ??= item;
  }
  return { items, width, depth };
}

/**
 * A narrower layout of the same nodes (Reingold and Tilford 1981). Each word stands just under its
 * tag, so a phrase can slide under its neighbours. Each word is at least `advance` to the right of
 * the word before; with -Infinity, only the words of one row are sure to be in order.
 */
function packed({ items, depth }, widthOf, advance) {
  const outlines = new Map(); // for each node: its children's outlines, last child first
  let outline;
  for (const item of items.toReversed()) {
    const across = (text) => [-widthOf(text) / 2, widthOf(text) / 2];
    const children = outlines.get(item)?.reverse();
    const word = () => ({ rows: [across(item.text)], first: 0, last: 0 });
    outline = children ? sideBySide(children, advance) : word();
    outline = { ...outline, item, rows: [across(item.node.label), ...outline.rows] };
    if (!outlines.has(item.parent)) outlines.set(item.parent, []);
    outlines.get(item.parent).push(outline);
  }
  const left = Math.min(...outline.rows.map((row) => row[0])) - PACKED_GAP;
  const right = Math.max(...outline.rows.map((row) => row[1])) + PACKED_GAP;
  for (const item of items) item.x = item.parent ? item.parent.x + item.offset : -left;
  return { items, depth, width: right - left, packed: true };
}

/**
 * Push sisters as close together as they go, and centre them on 0. An outline has the left and
 * right end of each of its `rows`, and the x of its `first` and `last` word.
 */
function sideBySide(sisters, advance) {
  const rows = [];
  let [x, last] = [0, null];
  for (const sister of sisters) {
    const shared = sister.rows.slice(0, rows.length);
    const clear = shared.map(([left], level) => rows[level][1] + PACKED_GAP - left);
    if (last !== null) x = Math.max(last + advance - sister.first, ...clear);
    sister.rows.forEach(([left, right], level) => {
      rows[level] = [rows[level]?.[0] ?? x + left, x + right];
    });
    [sister.item.offset, last] = [x, x + sister.last];
  }
  const centred = (value) => value - x / 2;
  for (const { item } of sisters) item.offset = centred(item.offset);
  const first = centred(sisters[0].first);
  return { rows: rows.map((row) => row.map(centred)), first, last: centred(last) };
}
