// Where the current word could attach to the tree before it: the forest, grouped by anchor.

const PRINCIPLES = [
  ["minimal", "MA"],
  ["late", "LC"],
];
const MOST_BADGES = 6;

function anchorName(words, { node, start }, number) {
  return [
    html("span", { class: "badge" }, `${number}`),
    html("b", { "data-explain": node.label }, node.label),
    html("i", {}, abbreviated(words, start, node.size, 24)),
  ];
}

/** The number shown both on an anchor in the list and on its node in the tree, by node key. */
function anchorBadges(forest, before) {
  if (!before || !(forest?.anchors.length > 1)) return new Map();
  const frontier = frontierOf(before);
  const entry = ({ depth }, index) => [
    keyOf(frontier[depth].node, frontier[depth].start),
    index + 1,
  ];
  return new Map(forest.anchors.slice(0, MOST_BADGES).map(entry));
}

function candidatesPanel(pane) {
  const { forest, before, script, position } = pane;
  const { foot } = pathFrom(pane.entry[2]);
  if (!before || !foot) return [];
  const word = quoted(script.words[position]);
  const heading = html("h3", {}, html("span", {}, `Where ${word} could attach`), tagNote(foot));
  if (forest?.size === 0) return [heading, html("p", {}, "Nowhere: no path of the grammar fits.")];
  const frontier = frontierOf(before);
  const groups = (forest?.anchors ?? []).map((anchor, index) =>
    html(
      "div",
      { class: "group" },
      html(
        "h4",
        {},
        anchorName(script.words, frontier[anchor.depth], index + 1),
        anchor.candidates.length > 1 && html("span", {}, `${percent(anchor.probability)} in all`),
      ),
      anchor.candidates.map((candidate) => candidateRow(pane, anchor.depth, ...candidate)),
    ),
  );
  const taken = forest?.rank && !pane.trial;
  const count = taken ? `This step is number ${forest.rank} of` : "Candidates in all:";
  const rank = forest && html("p", {}, `${count} ${forest.size}.`);
  return [heading, groups, html("div", { class: "forest" }, rank, forestButton(pane))];
}

const tagNote = (tag) =>
  html("small", {}, /[A-Z]/.test(tag) && ["as ", explained(tag), ", "], "in this tree");

function candidateRow(pane, depth, code, probability) {
  const matches = (otherDepth, otherCode) => otherDepth === depth && otherCode === code;
  const onclick = () => pane.tryOut(matches(pane.entry[1], pane.entry[2]) ? null : [depth, code]);
  const picks = pane.forest.picks.map((pick, index) => {
    const [key, name] = PRINCIPLES[index];
    return matches(...pick) && html("span", { class: "principle", "data-explain": key }, name);
  });
  const [id, chosen] = [`candidate-${depth}-${code}`, matches(...pane.step)];
  return row({ id, kind: "candidate", chosen, probability, onclick }, pathLabel(code), picks);
}

function forestButton(pane) {
  const { forest } = pane;
  if (forest?.whole || !pane.player.send) return null;
  const onclick = () => pane.request("forest");
  const attributes = { class: "link", "data-id": "forest", "data-explain": "forest", onclick };
  return html("button", attributes, "Show the whole forest");
}
