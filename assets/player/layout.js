// Where each node is drawn: the layout of incparse/figures/layout.py, with folded phrases.

const GAP = 16;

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
