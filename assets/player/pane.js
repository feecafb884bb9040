// One sentence in the player: which tree is on view, and everything that is said about it.

class Pane {
  /** `offset` is the player's step at which this sentence's first word is read. */
  constructor(player, script, { title = "", offset = 0 }) {
    Object.assign(this, { player, script, title, offset });
    this.words = new Words(script, (position) => player.go(position + offset));
    this.stage = new Stage(() => player.toggle("whole"));
    this.message = html("div", { class: "message", "aria-live": "polite" });
    this.readings = html("section", { class: "readings" });
    this.candidates = html("section", { class: "candidates" });
    this.side = html("div", { class: "side" }, this.readings, this.candidates);
    this.position = 0;
    this.place = this.leading;
    this.trial = null; // a candidate drawn in place of the step that was taken
    this.missing = null; // a choice that was made in another beam, and that this one lacks
    this.opened = null; // the letter of the reading whose trees are listed
  }

  get moment() {
    return this.script.moments[this.position];
  }

  get leading() {
    return this.moment.bands[0].places[0];
  }

  get entry() {
    return this.moment.trees[this.place];
  }

  get step() {
    return this.trial ?? this.entry.slice(1, 3);
  }

  get forest() {
    return this.moment.forests[this.place];
  }

  get before() {
    return this.position ? treeAt(this.script, this.position - 1, this.entry[0]) : null;
  }

  /** Go to a word. Show the user's chosen tree while the beam has it, or else the best one. */
  moveTo(wanted) {
    const position = clamp(wanted, 0, this.script.words.length);
    let place = this.chosen ? this.place : -1;
    for (let at = this.position; at !== position && place >= 0;) {
      const parent = place;
      if (at > position) place = this.script.moments[at--].trees[place][0];
      else place = this.script.moments[++at].trees.findIndex((entry) => entry[0] === parent);
    }
    Object.assign(this, { position, trial: null, opened: null, missing: null, chosen: place >= 0 });
    this.place = place >= 0 ? place : this.leading;
    this.candidates.scrollTop = 0;
  }

  choose(place) {
    Object.assign(this, { place, trial: null, missing: null, chosen: place !== this.leading });
    this.player.show();
  }

  get band() {
    return this.moment.bands.find((band) => band.places.includes(this.place));
  }

  /** The chosen tree's name in the URL: "B" is the best tree of reading B, and "B2" its second. */
  get name() {
    if (!this.band) return "followed";
    const index = this.band.places.indexOf(this.place);
    return this.band.letter + (index || !this.band.letter ? index + 1 : "");
  }

  chooseNamed(name) {
    const [, letter, number] = name.match(/^([A-Z]?)(\d*)$/) ?? [];
    const { bands, followed } = this.moment;
    const band = bands.find((each) => each.letter === letter);
    const place = name === "followed" ? followed?.place : band?.places[(number || 1) - 1];
    if (place !== undefined) this.choose(place);
  }

  /** The steps that built a tree of this word's beam, as one text. */
  derivation(place) {
    const steps = [];
    for (let position = this.position; position >= 0; position--) {
      const [parent, depth, code] = this.script.moments[position].trees[place];
      steps.push(depth, code);
      place = parent;
    }
    return steps.join("\n");
  }

  /** What the user chose, in a form that another beam can look for: any tree of the reading. */
  get choice() {
    if (!this.chosen) return this.missing;
    const places = [this.place, ...(this.band?.letter ? this.band.places : [])];
    return { followed: !this.band, derivations: places.map((place) => this.derivation(place)) };
  }

  chooseAgain(choice) {
    const { trees, followed } = this.moment;
    const held = trees.map((_, place) => this.derivation(place));
    const found = choice.derivations.map((each) => held.indexOf(each)).find((at) => at >= 0);
    const place = (choice.followed ? followed?.place : undefined) ?? found;
    Object.assign(this, place === undefined ? { missing: choice } : { place, chosen: true });
  }

  jump(position, place) {
    this.player.go(position + this.offset);
    if (place !== this.place) this.choose(place);
  }

  /** Choose the reading above (-1) or below (1) the one that is shown. */
  shift(by) {
    const { bands, followed } = this.moment;
    const groups = [...(followed ? [[followed.place]] : []), ...bands.map((band) => band.places)];
    const rank = groups.findIndex((places) => places.includes(this.place));
    this.choose(groups[clamp(rank + by, 0, groups.length - 1)][0]);
  }

  open(letter) {
    this.opened = letter;
    this.show();
  }

  tryOut(trial) {
    this.trial = trial;
    this.show();
  }

  request(kind) {
    const { position, place } = this;
    const trial = kind === "forest" ? null : this.trial; // a forest ranks the step that was taken
    this.player.send("request", { kind, position, place, trial, time: Date.now() });
  }

  show() {
    const { script, position, before, step, player } = this;
    const root = extended(before, ...step, script.words[position]);
    const finished = position === script.words.length;
    const last = script.moments.at(-1).bands[0].places[0];
    refill(this.readings, readingsPanel(this));
    refill(this.candidates, this.side.isConnected && candidatesPanel(this));
    reveal(this.candidates.querySelector("[aria-pressed=true]"), this.candidates);
    this.stage.show({
      root,
      finished,
      words: script.words,
      roles: rolesAfter(root, ...step),
      badges: anchorBadges(this.side.isConnected && !finished ? this.forest : null, before),
      highest: step[0],
      whole: player.settings.whole,
      largest: player.hiding ? root : treeAt(script, script.words.length, last),
    });
    refill(this.message, this.description(), this.notices());
    this.words.show(position, player.settings.hide);
  }

  description() {
    const { script, position, before, moment } = this;
    const [depth, code] = this.step;
    const { foot } = pathFrom(code);
    if (!foot) {
      const hint = this.player.fresh && " Press → or Play to watch it being built.";
      const advice = " To see more, click a triangle or Whole tree.";
      const folds = html("span", { class: "if-folded" }, advice);
      return html("p", {}, html("b", {}, "The full parse."), hint, folds);
    }
    const word = html("b", {}, quoted(script.words[position]));
    const bits = moment.surprisal !== null &&
      !this.trial && [
        " ",
        explained("surprisal", "Surprisal"),
        `: ${moment.surprisal.toFixed(1)} bits.`,
      ];
    if (!before) return html("p", {}, word, " starts the tree, as ", explained(foot), ".", bits);
    const { node, start } = frontierOf(before)[depth];
    const phrase = abbreviated(script.words, start, node.size, 24);
    const anchor = [explained(node.label), ` “${phrase}”`];
    const verb = this.trial ? " could join the " : " joins the ";
    return html("p", {}, word, verb, anchor, ", adding ", pathLabel(code), ".", bits);
  }

  notices() {
    const { script, position, moment } = this;
    const notice = (key, name, text) =>
      html("p", { class: `notice ${key}` }, html("b", { "data-explain": key }, name), ` ${text}`);
    const broken = script.breakdown !== null && position >= script.breakdown;
    const word = script.words[script.breakdown];
    const since = word ? `from ${quoted(word)} on` : "of the sentence as a whole";
    const { lost, verdict } = script.followed ?? {};
    const missing = "this beam lacks the tree that you chose, so its best tree is shown.";
    return [
      this.missing && notice("pruned", "✕ Pruned:", missing),
      broken && notice("breakdown", "! Breakdown:", `the parser has no good analysis ${since}.`),
      moment.fallback && notice("fallback", "Fallback step:", "no path of the grammar fitted."),
      moment.change && !broken && notice("change", "↺ Changed its mind:", `${moment.change}.`),
      verdict && position >= (lost ?? script.words.length) && notice("followed", "★", verdict),
    ];
  }
}
