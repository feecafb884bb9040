// Making a large tree fit without shrinking it: finished phrases fold into triangles, and the
// top of a long frontier is left out, so that the newest word and its anchor always show.

const ELIDED = "⋯"; // the label that stands for nodes left out
const MOST_UNFOLDINGS = 150;

/**
 * Lay out as much of a tree as fits in `room`, which is a width and a depth.
 * `scene` has the tree, its words, the keys of nodes that must stay open, and the depth of the
 * highest node that must show. `pins` are the phrases that the user has folded or unfolded.
 */
function fitted(scene, room, widthOf, pins) {
  const open = new Set(scene.open);
  const fits = (layout) => layout.width <= room.width && layout.depth <= room.depth;
  const layOutFrom = ({ node, start }, pinned = new Map()) =>
    layOut(node, start, widthOf, (phrase, first) => {
      const key = keyOf(phrase, first);
      const unfolded = scene.open.has(key) || (pinned.get(key) ?? open.has(key));
      return unfolded ? null : abbreviated(scene.words, first, phrase.size);
    });

  const frontier = frontierOf(scene.root);
  const from = (depth, grouped) => {
    const top = cut(frontier[depth], depth > 0, grouped);
    const { node, start } = frontier[depth];
    open.add(keyOf(top.node, start)).add(keyOf(depth ? top.node.children[0] : top.node, start));
    return node.children.length ? top : frontier[depth];
  };
  let depth = scene.highest;
  while (depth > 0 && fits(layOutFrom(from(depth - 1, 0)))) depth--;
  if (depth > 0 && fits(layOutFrom(from(0, 0)))) depth = 0;
  let grouped = 0;
  const groupable = pins.get(ELIDED) ? 0 : frontier[depth].node.children.length - 1;
  while (grouped < groupable && layOutFrom(from(depth, grouped)).width > room.width) grouped++;

  const top = from(depth, grouped);
  unfoldWhileFitting(() => layOutFrom(top), open, fits, scene.finished);
  return layOutFrom(top, pins);
}

/** A frontier node with its first children grouped, and a mark above it if it is not the root. */
function cut({ node, start }, hasParent, grouped) {
  if (grouped > 1) {
    const group = { ...treeNode(ELIDED, node.children.slice(0, grouped)), rank: "group" };
    node = { ...node, children: [group, ...node.children.slice(grouped)] };
  }
  return { node: hasParent ? { ...treeNode(ELIDED, [node]), rank: "above" } : node, start };
}

/** Unfold the phrases nearest the newest word first, or in a finished tree the highest first. */
function unfoldWhileFitting(current, open, fits, finished) {
  const tried = new Set();
  const end = (item) => (finished ? 0 : item.start + item.node.size);
  let layout = current();
  while (tried.size < MOST_UNFOLDINGS) {
    const [next] = layout.items
      .filter((item) => item.text !== null && item.node.children.length)
      .filter((item) => item.node.label !== ELIDED && !tried.has(item.key))
      .sort((first, second) => end(second) - end(first) || first.depth - second.depth);
    if (!next) return;
    tried.add(next.key);
    open.add(next.key);
    const wider = current();
    if (fits(wider)) layout = wider;
    else open.delete(next.key);
  }
}
