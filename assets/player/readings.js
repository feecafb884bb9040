// The beam at one word, as a list of readings. A reading can be opened to list its trees.

const TRENDS = { rose: "▲", fell: "▼", new: "new" };

const letterChip = (letter) =>
  html("span", { class: "chip", "data-letter": letter }, letter || "…");

function readingsPanel(pane) {
  const { moment, script, position } = pane;
  const flowing = new Set(moment.bands.flatMap((band) => Object.keys(band.inflows)));
  const pruned = (script.moments[position - 1]?.bands ?? []).filter(
    (band) => band.letter && !flowing.has(band.letter),
  );
  const count = moment.trees.length - Boolean(moment.followed);
  const size = html("small", {}, `${count} tree${count > 1 ? "s" : ""} in the `, explained("beam"));
  return [
    html("h3", {}, explained("reading", "Readings"), size),
    moment.followed && followedRow(pane),
    moment.bands.map((band) => readingRows(pane, band)),
    pruned.length && prunedLine(pane, pruned),
  ];
}

function readingRows(pane, band) {
  const { letter, places, probability, trend } = band;
  const open = pane.opened === letter;
  const [id, chosen] = [`reading-${letter}`, places.includes(pane.place)];
  const main = row(
    { id, chosen, probability, kind: "reading", onclick: () => pane.choose(places[0]) },
    letterChip(letter),
    html("span", { class: "caption" }, band.caption),
    trend && html("span", { class: `trend ${trend}`, title: trend }, TRENDS[trend]),
  );
  const opener = html(
    "button",
    {
      class: "opener",
      "data-id": `open-${letter}`,
      "aria-expanded": open,
      "aria-label": `The trees of reading ${letter || "other"}`,
      title: `${places.length} tree${places.length > 1 ? "s" : ""}`,
      onclick: () => pane.open(open ? null : letter),
    },
    "›",
  );
  const model = letter ? places[0] : pane.moment.bands[0].places[0];
  const trees = open ? places.map((place) => treeRow(pane, place, model)) : [];
  return html(
    "div",
    { "data-letter": letter },
    html("div", { class: "pair" }, main, opener),
    trees,
  );
}

/** A tree is named by the first step in which it differs from the tree at `model`. */
function treeRow(pane, place, model) {
  const { moments, words } = pane.script;
  let [position, ours, theirs] = [pane.position, place, model];
  const parent = (child) => moments[position].trees[child][0];
  while (position > 0 && parent(ours) !== parent(theirs)) {
    [ours, theirs] = [parent(ours), parent(theirs)];
    position--;
  }
  const step = [
    `${quoted(words[position] ?? "end")} `,
    pathLabel(moments[position].trees[ours][2]),
  ];
  const [chosen, probability] = [place === pane.place, pane.moment.trees[place][3]];
  return row(
    { id: `tree-${place}`, kind: "inner", chosen, probability, onclick: () => pane.choose(place) },
    html("span", { class: "caption" }, place === model ? "its best tree" : step),
  );
}

function followedRow(pane) {
  const { place, rank, alive } = pane.moment.followed;
  const [chosen, probability] = [place === pane.place, pane.moment.trees[place][3]];
  const standing = alive ? `rank ${rank}` : `pruned; would be rank ${rank} among these`;
  const main = row(
    { id: "followed", kind: "following", chosen, probability, onclick: () => pane.choose(place) },
    html("span", { class: "chip", "data-explain": "followed" }, "★"),
    html("span", { class: "caption" }, `${pane.script.followed.name}: ${standing}`),
  );
  return html("div", { class: "pair" }, main);
}

function prunedLine(pane, pruned) {
  const back = (band) =>
    html(
      "button",
      { title: band.caption, onclick: () => pane.jump(pane.position - 1, band.places[0]) },
      letterChip(band.letter),
      ` was ${percent(band.probability)}`,
    );
  return html("p", { class: "pruned" }, "✕ ", explained("pruned", "Pruned:"), pruned.map(back));
}
