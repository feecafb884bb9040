// Trees, put together from the steps that Python sends. Nothing recurses: trees can be deep.

/** `rank` tells apart nested nodes that have one label and one first word. */
function treeNode(label, children = [], word = "") {
  let rank = 0;
  for (let below = children[0]; below && !rank; below = below.children[0]) {
    if (below.label === label) rank = below.rank + 1;
  }
  const size = children.reduce((sum, child) => sum + child.size, 0) || 1;
  return { label, children, word, rank, size };
}

/** A node has the same key at every step, so that it can move smoothly to its next place. */
const keyOf = (node, start) =>
  node.children.length ? `${node.label}/${start}/${node.rank}` : `tag/${start}`;

function pathFrom(code) {
  const [wrap, descent, foot] = code.split("\t").map((part) => (part ? part.split(" ") : []));
  return { wrap, descent, foot: foot[0] };
}

/** The right frontier, root first, as { node, start }. */
function frontierOf(root) {
  const frontier = [];
  for (let node = root; node; node = node.children.at(-1)) {
    frontier.push({ node, start: root.size - node.size });
  }
  return frontier;
}

/** The next incremental tree, as `extend` in incparse/grammar/steps.py makes it. */
function extended(root, depth, code, word) {
  const { wrap, descent, foot } = pathFrom(code);
  const over = (child, label) => treeNode(label, [child]);
  const added = foot && descent.reduceRight(over, treeNode(foot, [], word));
  if (!root) return added;
  const frontier = frontierOf(root);
  let tree = wrap.reduce(over, frontier[depth].node);
  if (added) tree = treeNode(tree.label, [...tree.children, added]);
  return frontier
    .slice(0, depth)
    .reduceRight((child, { node }) => treeNode(node.label, node.children.with(-1, child)), tree);
}

/** The role (frontier, anchor, path or foot) of nodes in the tree that a step made, by key. */
function rolesAfter(root, depth, code) {
  const { wrap, foot } = pathFrom(code);
  const frontier = frontierOf(root);
  const roles = new Map();
  if (!foot) return roles;
  frontier.forEach(({ node, start }, level) => {
    const role = level < depth ? "frontier" : node.children.length ? "path" : "foot";
    roles.set(keyOf(node, start), role);
  });
  if (root.size > 1) {
    let { node, start } = frontier[depth];
    for (const _ of wrap) {
      roles.set(keyOf(node, start), "path");
      node = node.children[0];
    }
    roles.set(keyOf(node, start), "anchor");
  }
  return roles;
}

const SPACE_BEFORE_MARK = / (?=[,.;:!?]|['’]s\b)/g;

/** The words of a phrase, or if they are too long, its ends. */
function abbreviated(words, start, size, most = 17) {
  const [first, last] = [words[start], words[start + size - 1]];
  const options = [`${first} … ${last}`, `${shortened(first, most - 2)} …`];
  if (size === 1) return shortened(first);
  if (size <= 5)
    options.unshift(
      words
        .slice(start, start + size)
        .join(" ")
        .replace(SPACE_BEFORE_MARK, ""),
    );
  return options.find((text) => text.length <= most) ?? options.at(-1);
}

/** The tree at one place of one moment's beam. Trees are built when first needed, and kept. */
function treeAt(script, position, place) {
  const missing = [];
  let root = null;
  for (; position >= 0 && !root; position--) {
    const entry = script.moments[position].trees[place];
    root = entry.root;
    if (!root) missing.push([entry, script.words[position]]);
    place = entry[0];
  }
  for (const [entry, word] of missing.reverse()) {
    root = entry.root = extended(root, entry[1], entry[2], word);
  }
  return root;
}

/** Describe a path, as in "NP above and PP › IN". Each label carries its explanation. */
function pathLabel(code) {
  const { wrap, descent, foot } = pathFrom(code);
  const named = (label) => explained(label, /[A-Z]/.test(label) ? label : quoted(label));
  const chain = (labels) => labels.flatMap((label, index) => [index && " › ", named(label)]);
  const parts = [
    wrap.length && [...chain(wrap.toReversed()), " ", explained("wrap", "above")],
    wrap.length && foot && " and ",
    foot && chain([...descent, foot]),
  ];
  return html("span", { class: "steps" }, wrap.length || foot ? parts : "nothing new");
}
