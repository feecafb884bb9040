"""Check what a lesson says against the trees, by reading its English back.

Nothing here uses the code that groups readings or finds roles. The trees are nltk's, and each
statement is tested by its own definition. `benchmarks.statements` runs this for every beam.
"""

import re
from collections import Counter
from decimal import Decimal

import nltk

from incparse.classroom import findings
from incparse.figures.glossary import glossary
from incparse.figures.script import Detail, script_of
from incparse.grammar.steps import steps_from_tree, tree_from_steps
from incparse.measures.trail import trail_of
from incparse.models.calibration import Thresholds
from incparse.trees.tree import nltk_from_tree

ORDINALS = ["first", "second", "third", "fourth", "fifth"]
WORD = rf"(?:the (?:{'|'.join(ORDINALS)}) )?“[^”]+”"
STRING = rf"{WORD}|the string from {WORD} to {WORD}"
NOMINAL = {"NP", "WHNP", "NML", "NX", "QP", "NAC"}


def span_named(name, words):
    """The words that a name stands for. It fails if the name could mean two places."""
    if name == "the end of the sentence":
        return len(words), len(words) + 1
    if ends := re.fullmatch(rf"the string from ({WORD}) to ({WORD})", name):
        return span_named(ends[1], words)[0], span_named(ends[2], words)[1]
    ordinal, text = re.fullmatch(r"(?:the (\w+) )?“(.+)”", name).groups()
    sought, lower = text.lower().replace("'s", " 's").split(), [word.lower() for word in words]
    starts = [at for at in range(len(words)) if lower[at : at + len(sought)] == sought]
    assert bool(ordinal) == (len(starts) > 1), f"{name} can be misread"
    start = starts[ORDINALS.index(ordinal) if ordinal else 0]
    return start, start + len(sought)


class View:
    """A tree whose nodes know their parents and their spans."""

    def __init__(self, root):
        self.tree = nltk.ParentedTree.convert(nltk_from_tree(root))
        self.words = self.tree.leaves()
        self.tags = list(self.tree.subtrees(lambda node: node.height() == 2))
        self.places = {id(tag): at for at, tag in enumerate(self.tags)}

    def span(self, node):
        start = self.places[id(next(node.subtrees(lambda each: each.height() == 2)))]
        return start, start + len(node.leaves())

    def chain(self, start):
        """The nodes that start at this word, highest first."""
        return [node for node in self.tree.subtrees() if self.span(node)[0] == start]

    def holds(self, node, name):
        start, end = self.span(node)
        return start <= span_named(name, self.words)[0] < end

    def is_true(self, statement):
        subject, rest = re.fullmatch(rf"({STRING}) (.+)", statement).groups()
        start, end = span_named(subject, self.words)
        top, host = self.chain(start)[0], (re.findall(WORD, rest) or [None])[0]
        parent = top.parent()
        sisters = parent[: top.parent_index()] if parent else []
        if function := re.fullmatch(r"(is|starts) the (object|subject) of (.+)", rest):
            phrases = [node for node in self.chain(start) if node.label() == "NP"]
            whole = function[1] == "starts" or self.span(phrases[0]) == (start, end)
            return whole and self._has_function(phrases[0], function[2], function[3], host)
        if re.fullmatch(rf"has {WORD} as its subject|starts the predicate of {WORD}", rest):
            subjects = [node for node in sisters if node.label() in ("NP", "WHNP")]
            predicate = "VP" in [node.label() for node in self.chain(start)[:2]]
            return predicate and self.holds(subjects[-1], host)
        if rest == "has no noun phrase as its subject":
            return top.label() == "VP" and all(node.label() != "NP" for node in sisters)
        if rest.startswith("starts a second predicate beside"):
            first = [node for node in sisters if node.label() == "VP"]
            return top.label() == "VP" and self.holds(first[0], host)
        if rest.startswith("is in one noun phrase with"):
            return parent.label() in NOMINAL and self.holds(parent, host)
        if rest.startswith("starts a phrase coordinated with"):
            return sisters[-1].label() in ("CC", "CONJP") and self.holds(parent, host)
        if rest.startswith("attaches to"):
            return any(self.holds(node, host) for node in sisters)
        nodes = [node for node in self.chain(start) if self.span(node) == (start, end)]
        phrases = [node.label() for node in nodes if node.height() > 2]
        if rest in ("is not a phrase", "has no phrase of its own"):
            return not phrases
        if rest.startswith("is labelled "):
            return rest == f"is labelled {' › '.join(phrases)}"
        names = [glossary().get(node.label(), [node.label()])[0] for node in nodes]
        return re.fullmatch("(?:is|starts) an? (.+)", rest)[1] in names

    def _has_function(self, phrase, function, rest, host):
        parent, place = phrase.parent(), phrase.parent_index()
        if function == "object":
            head = self.tags[span_named(host, self.words)[0]]
            return head.parent() is parent and head.label().startswith(("VB", "IN", "TO"))
        if parent.label() != "S" or any(node.label() == "VP" for node in parent[:place]):
            return False
        if host is None:
            return (parent.parent() is None) == (rest == "the main clause")
        above = self.chain(self.span(phrase)[0])[0].parent()
        return self.holds(above, host) and ("introduced" not in rest or above.label() == "SBAR")


def reading_of(node):
    """The manual's definition of a reading, as a value that can be compared."""
    if node.is_tag:
        verb = node.label.startswith("VB") or node.label == "MD"
        return ("VBN" if node.label == "VBN" else "verb" if verb else "other",)
    parts = sum(map(reading_of, node.children), ())
    if node.label in ("NML", "NX", "QP") or (len(parts) == 1 and node.label not in ("S", "SBAR")):
        return parts
    return ((node.label, parts),)


def ranked(moment):
    shares = Counter()
    for each in moment.beam:
        shares[reading_of(each.root)] += each.probability
    return shares.most_common()


def is_rounded(text, value):
    """Whether the percentage in the text is this probability, rounded once."""
    if text in ("under 0.1%", "over 99%"):
        return value < 0.001 if text[0] == "u" else value > 0.99
    shown = Decimal(text.rstrip("%"))
    return Decimal(100 * value).quantize(shown) == shown


def check_captions(timeline, script):
    """Gives the number of statements that it checked."""
    checked, led = 0, None
    for moment, sent in zip(timeline.moments, script["moments"], strict=True):
        bands = [band for band in sent["bands"] if band["letter"]]
        views = {band["letter"]: View(moment.beam[band["places"][0]].root) for band in bands}
        captions = {band["letter"]: band["caption"] for band in bands}
        assert len(set(captions.values())) == len(bands), captions
        for letter, caption in captions.items():
            while like := re.fullmatch(r"as (\w), but (.+)", caption):
                assert views[letter].is_true(like[2]), (caption, views[letter].tree)
                caption = captions[like[1]]
            if caption.startswith("the only"):
                assert len(bands) == 1
                assert ("likely" in caption) == (len(ranked(moment)) > 1)
            else:
                assert views[letter].is_true(caption), (caption, views[letter].tree)
        leader = views[bands[0]["letter"]]
        if sent["change"]:
            now, before = re.fullmatch("now (.+); before, (.+)", sent["change"]).groups()
            assert now != before
            assert leader.is_true(now), (now, leader.tree)
            assert led.is_true(before), (before, led.tree)
            assert len(timeline.moments[len(led.words) - 1].beam) > 1
        checked, led = checked + len(bands) + bool(sent["change"]), leader
    return checked


def standings_of(tree, timeline):
    """The (rank, probability) of the tree's reading at each moment; None where it is missing."""
    steps, found = steps_from_tree(tree, timeline.grammar), []
    for at, moment in enumerate(timeline.moments):
        wanted = reading_of(tree_from_steps(steps[: at + 1], timeline.words))
        readings = enumerate(ranked(moment), 1)
        found.append(next(((rank, p) for rank, (key, p) in readings if key == wanted), None))
    return found


def check_outcome(text, tree, timeline, wide):
    standings, words = standings_of(tree, timeline), timeline.words
    final, wide_final = standings[-1], standings_of(tree, wide)[-1]
    if won := re.fullmatch("The parser ends with the intended reading, at (.+).", text):
        assert final[0] == 1
        assert is_rounded(won[1], final[1])
        return
    found, intended = re.search(r"which (.+?)\. In the intended one, (.+?)\. [A-Z]", text).groups()
    leading = ranked(timeline.end)[0][0]
    assert leading != reading_of(tree)
    leader = next(each.root for each in timeline.end.beam if reading_of(each.root) == leading)
    assert View(leader).is_true(found)
    assert View(tree).is_true(intended)
    assert ("keeps the intended reading" in text) == bool(final)
    if final:
        rank, share = re.search(r"rank (\d+), with (.+?%)", text).groups()
        assert int(rank) == final[0]
        assert is_rounded(share, final[1])
    else:
        where = re.search(
            rf"(?:reading at|tag for|path for) ({WORD}|the end of the sentence)", text
        )
        assert span_named(where[1], words)[0] == standings.index(None)
    assert ("The beam is at fault" in text) == bool(wide_final and wide_final[0] == 1)
    if "rules out" in text or "grammar is at fault" in text:
        assert wide_final is None


def check_history(lines, tree, timeline):
    standings, words = standings_of(tree, timeline), timeline.words
    alive = standings[: [*standings, None].index(None)]
    behind = [at for at, (rank, _) in enumerate(alive) if rank > 1]
    text, place = " ".join(lines), f"({WORD}|the end of the sentence)"
    won = alive == standings and alive[-1][0] == 1
    assert ("leads at every word" in text) == (won and not behind)
    assert ("falls behind" in text) == bool(behind)
    assert ("It leads from" in text) == bool(won and behind)
    if behind:
        pattern = rf"behind at {place}.*probable at {place}: rank (\d+), with (.+?%)"
        first, lowest, rank, share = re.search(pattern, text).groups()
        assert span_named(first, words)[0] == behind[0]
        standing = alive[span_named(lowest, words)[0]]
        assert standing[0] == int(rank)
        assert standing[1] <= min(p for _, p in alive) + 1e-6
        assert is_rounded(share, standing[1])
    if won and behind:
        assert span_named(re.search(f"from {place} on", text)[1], words)[0] == behind[-1] + 1


def check_marks(script, tree, timeline):
    """A principle's pick is a listed candidate, and closes only phrases that have a head."""
    steps = steps_from_tree(tree, timeline.grammar)
    for at, sent in enumerate(script["moments"]):
        forest = sent["forests"][sent["followed"]["place"]]
        listed = [
            [each["depth"], row[0]] for each in forest["anchors"] for row in each["candidates"]
        ]
        for pick in filter(None, forest["picks"]):
            assert pick in listed
            for closed in tree_from_steps(steps[:at], timeline.words).frontier()[pick[0] + 1 : -1]:
                needed = {"S": "VP|S", "SBAR": "S", "PP": "NP", "VP": "V.*", "NP": "N.*|PRP|JJ"}
                assert any(
                    re.fullmatch(needed.get(closed.label, ".*"), child.label)
                    for child in closed.children
                ), closed


def check_example(parser, example, timeline, wide, widest):
    """Check one sentence at one beam, and give the number of statements. `wide` is the judge."""
    tree = example.intended
    trail = trail_of(tree, timeline, parser.scorer)
    script = script_of(timeline, Thresholds(), trail, Detail(principles=True))
    for sent, standing in zip(script["moments"], standings_of(tree, timeline), strict=True):
        assert sent["followed"]["alive"] == bool(standing)
        assert not standing or sent["followed"]["rank"] == standing[0]
    history = list(findings.describe_history(timeline, trail, Thresholds()))
    check_outcome(findings.describe_outcome(timeline, trail, widest), tree, timeline, wide)
    check_history(history, tree, timeline)
    check_marks(script, tree, timeline)
    return check_captions(timeline, script) + len(script["moments"]) + len(history) + 1
