"""The fine pass: the lexicalised chart, built only where the coarse pass finds it likely.

A cell is filled if its coarse probability is above the threshold. That probability is divided
among the cell's items in proportion to their scores. An item, or a way to build one, is dropped if
its share is too small. In a more probable cell, a smaller share is enough.
"""

from typing import NamedTuple

import numpy as np

from incparse.models.pcfg.choices import EDGE, HEAD, LEFT, RARE, RIGHT, ROOT, Choice
from incparse.models.pcfg.coarse import CoarseGrammar
from incparse.models.pcfg.compiled import compiled, integer
from incparse.models.pcfg.inside_outside import Outside, cell_of
from incparse.models.pcfg.kbest import NONE, Hypergraph
from incparse.models.pcfg.smoothing import HashTable, choice_probability, hash_with

LONGEST_CHAIN = 3  # of phrases with one child each
_LEAST_SHARE = 0.1  # of a cell whose own probability is just above the threshold
_DONE = 2  # after the sides RIGHT and LEFT
_NONE = integer(NONE)
_MOST_ITEMS, _MOST_EDGES, _MOST_IN_CELL = 400_000, 1_000_000, 1 << 13


class Item(NamedTuple):
    """A tag, a finished phrase or a part-built one, with all that later choices depend on."""

    stage: int  # RIGHT or LEFT while it takes siblings on that side, then _DONE
    label: int
    parent: int
    position: int  # of its head word
    tag: int
    head_child: int
    last: int
    before_last: int
    chain: int  # how many phrases it is above the last branching one


_NODE = np.dtype(
    [(name, np.int64) for name in (*Item._fields, "key", "newest_edge", "next_under")]
    # The best score; and the same on the coarse pass's scale, or 0 if the item is pruned.
    + [("score", np.float64), ("coarse_score", np.float64)]
)
_EDGE = np.dtype([("left", np.int64), ("right", np.int64), ("older", np.int64), ("weight", float)])
_SIZES = np.dtype(
    [(name, np.int64) for name in ("nodes", "edges", "cell", "first", "full")] + [("cutoff", float)]
)


class _Chart(NamedTuple):
    nodes: np.ndarray
    edges: np.ndarray
    sizes: np.ndarray  # one record: the counts so far; the current cell, its first node and cutoff
    cells: np.ndarray  # [cell]: its first node and the end
    under: np.ndarray  # [cell, parent]: a finished item, whose `next_under` links to the next one
    lookup: np.ndarray  # nodes by key; those of earlier cells count as empty places
    words: np.ndarray  # [word]: its number as an outcome, and as a condition
    threshold: float
    table: HashTable
    grammar: CoarseGrammar
    outside: Outside


def fine_chart(
    table: HashTable,
    grammar: CoarseGrammar,
    outside: Outside,
    tag_scores: np.ndarray,
    words: np.ndarray,
    threshold: float,
) -> Hypergraph | None:
    """None if pruning leaves no tree, or too many items for the chart."""
    cells = len(outside.mass)
    chart = _Chart(
        np.empty(_MOST_ITEMS, _NODE),
        np.empty(_MOST_EDGES, _EDGE),
        np.zeros(1, _SIZES),
        np.zeros((cells, 2), np.int64),
        np.full((cells, table.first_tag), NONE),
        np.full(2 * _MOST_IN_CELL, NONE),
        words,
        threshold,
        table,
        grammar,
        outside,
    )
    _fill(chart, tag_scores)
    sizes = chart.sizes[0]
    nodes, edges = chart.nodes[: sizes["nodes"]], chart.edges[: sizes["edges"]]
    if sizes["full"] or not len(nodes) or nodes[-1]["label"] != ROOT or not nodes[-1]["score"]:
        return None
    with np.errstate(divide="ignore"):
        best, weights = np.log(nodes["score"]), np.log(edges["weight"])
    labels = np.where(nodes["stage"] == _DONE, nodes["label"], NONE)
    tails = edges["left"], edges["right"]
    return Hypergraph(
        labels, nodes["position"], best, nodes["newest_edge"], edges["older"], *tails, weights
    )


@compiled
def _fill(chart: _Chart, tag_scores: np.ndarray) -> None:
    sizes = chart.sizes[0]
    for end in range(1, len(tag_scores) + 1):
        for start in range(end - 1, -1, -1):
            sizes["cell"], sizes["first"] = cell_of(start, end), sizes["nodes"]
            mass = chart.outside.mass[sizes["cell"]]
            if mass > chart.threshold and not sizes["full"]:
                sizes["cutoff"] = _LEAST_SHARE * np.sqrt(chart.threshold * mass)
                if end - start == 1:
                    _add_tags(chart, start, tag_scores[start])
                for split in range(start + 1, end):
                    _add_siblings(chart, integer(RIGHT), cell_of(start, split), cell_of(split, end))
                    _add_siblings(chart, integer(LEFT), cell_of(split, end), cell_of(start, split))
                _close_cell(chart)
            chart.cells[sizes["cell"], 0] = sizes["first"]
            chart.cells[sizes["cell"], 1] = sizes["nodes"]
    root = Item(RIGHT, ROOT, EDGE, _NONE, EDGE, EDGE, EDGE, EDGE, 0)
    top = chart.under[sizes["cell"], ROOT]
    while top != NONE:
        _add_edge(chart, root, top, _NONE, _sibling_probability(chart, root, top))
        top = chart.nodes[top]["next_under"]


@compiled
def _add_tags(chart: _Chart, position: int, tag_scores: np.ndarray) -> None:
    under = chart.outside.under[chart.sizes[0]["cell"]]
    for tag in range(len(tag_scores)):
        for parent in range(under.shape[1]):
            if tag_scores[tag] * under[tag, parent] > chart.sizes[0]["cutoff"]:
                item = Item(_DONE, tag, parent, position, tag, EDGE, EDGE, EDGE, 0)
                _add_edge(chart, item, _NONE, _NONE, tag_scores[tag])


@compiled
def _add_siblings(chart: _Chart, side: int, head_cell: int, sibling_cell: int) -> None:
    """Join each part-built phrase of one cell to each finished item of the other."""
    for source in range(chart.cells[head_cell, 0], chart.cells[head_cell, 1]):
        node = chart.nodes[source]
        if node["stage"] != side or not node["coarse_score"]:
            continue
        item, sibling = _item(node), chart.under[sibling_cell, node["label"]]
        while sibling != NONE:
            child = chart.nodes[sibling]
            guess = (
                node["coarse_score"]
                * child["coarse_score"]
                * _coarse_probability(chart, item, child["label"])
            )
            longer = _next_item(item, side, child["label"], item.last, integer(0))
            if guess and guess * _outside_estimate(chart, longer) > chart.sizes[0]["cutoff"]:
                left, right = (source, sibling) if side == RIGHT else (sibling, source)
                _add_edge(chart, longer, left, right, _sibling_probability(chart, item, sibling))
            sibling = child["next_under"]


@compiled
def _close_cell(chart: _Chart) -> None:
    """End sides and begin phrases, in an order that completes each item before it is used."""
    sizes, total = chart.sizes[0], 0.0
    for node in chart.nodes[sizes["first"] : sizes["nodes"]]:
        total += _figure_of_merit(chart, node) * _outside_estimate(chart, _item(node))
    scale = chart.outside.mass[sizes["cell"]] / total
    for chain in range(LONGEST_CHAIN + 2):
        for stage in range(_DONE + 1):
            for number in range(sizes["first"], sizes["nodes"]):
                node = chart.nodes[number]
                if node["chain"] != chain or node["stage"] != stage:
                    continue
                coarse_score = _figure_of_merit(chart, node) * scale
                if coarse_score * _outside_estimate(chart, _item(node)) > sizes["cutoff"]:
                    node["coarse_score"] = coarse_score
                    if stage == _DONE:
                        _offer_as_child(chart, number)
                    elif stage == RIGHT or chain <= LONGEST_CHAIN:
                        _end_side(chart, number)


@compiled
def _end_side(chart: _Chart, source: int) -> None:
    item = _item(chart.nodes[source])
    if item.stage == RIGHT:
        ended = _next_item(item, integer(LEFT), integer(EDGE), item.last, item.chain)
    else:
        label, parent, position, tag = item[1:5]
        ended = Item(_DONE, label, parent, position, tag, EDGE, EDGE, EDGE, item.chain)
    guess = chart.nodes[source]["coarse_score"] * _coarse_probability(chart, item, integer(EDGE))
    if guess * _outside_estimate(chart, ended) > chart.sizes[0]["cutoff"]:
        _add_edge(chart, ended, source, _NONE, _sibling_probability(chart, item, _NONE))


@compiled
def _offer_as_child(chart: _Chart, source: int) -> None:
    """Let a finished item be a sibling in larger cells, and its parent's head child here."""
    node, under = chart.nodes[source], chart.under[chart.sizes[0]["cell"]]
    label, child, position, tag = node["parent"], node["label"], node["position"], node["tag"]
    node["next_under"], under[label] = under[label], source
    if chart.grammar.frame[label, child] < 0:
        return
    guess, word = node["coarse_score"] * chart.grammar.head[label, child], chart.words[position, 1]
    for parent in range(len(under)):
        item = Item(RIGHT, label, parent, position, tag, child, EDGE, EDGE, node["chain"] + 1)
        if guess * _outside_estimate(chart, item) > chart.sizes[0]["cutoff"]:
            choice = Choice(HEAD, label, tag, word, EDGE, EDGE, EDGE, parent, child, EDGE, RARE)
            _add_edge(chart, item, source, _NONE, choice_probability(chart.table, choice))


@compiled
def _sibling_probability(chart: _Chart, item: Item, sibling: int) -> float:
    """The probability that this node is the item's next sibling. NONE ends the side."""
    child, child_tag, child_word = EDGE, EDGE, RARE
    if sibling != NONE:
        node = chart.nodes[sibling]
        child, child_tag, child_word = node["label"], node["tag"], chart.words[node["position"], 0]
    side, label, parent, position, tag, head, last, before, _ = item
    word = RARE if label == ROOT else chart.words[position, 1]
    choice = Choice(
        side, label, tag, word, head, last, before, parent, child, child_tag, child_word
    )
    return choice_probability(chart.table, choice)


@compiled
def _coarse_probability(chart: _Chart, item: Item, child: int) -> float:
    """The coarse probability of the item's next sibling."""
    grammar = chart.grammar
    state = grammar.state[item.stage, grammar.frame[item.label, item.head_child], item.last]
    return float(grammar.sibling[state, child])


@compiled
def _outside_estimate(chart: _Chart, item: Item) -> float:
    """The coarse estimate of the item's outside probability, in the current cell."""
    grammar, outside, cell = chart.grammar, chart.outside, chart.sizes[0]["cell"]
    if item.stage == _DONE:
        return float(outside.under[cell, item.label, item.parent])
    parents, likeliest = outside.parents[cell, item.label], 0.0
    if not parents[item.parent]:
        return 0.0
    for posterior in parents:
        likeliest = max(likeliest, posterior)
    state = grammar.state[item.stage, grammar.frame[item.label, item.head_child], item.last]
    return float(outside.state[cell, state] * parents[item.parent] / likeliest)


@compiled
def _figure_of_merit(chart: _Chart, node: np.void) -> float:
    """The score times an estimate for the head's tag, which is scored only on attachment."""
    return float(node["score"] * chart.grammar.head_tag[node["label"], node["tag"]])


@compiled
def _add_edge(chart: _Chart, item: Item, left: int, right: int, weight: float) -> None:
    """Record one way to build the item, which is added to the cell if it is new."""
    sizes, key = chart.sizes[0], integer(0)
    crowded = sizes["nodes"] - sizes["first"] == _MOST_IN_CELL
    if crowded or sizes["nodes"] == len(chart.nodes) or sizes["edges"] == len(chart.edges):
        sizes["full"] = 1
        return
    for field in item:
        key = hash_with(key, field)
    place = key & (len(chart.lookup) - 1)
    while chart.lookup[place] >= sizes["first"] and chart.nodes[chart.lookup[place]]["key"] != key:
        place = (place + 1) & (len(chart.lookup) - 1)
    if chart.lookup[place] < sizes["first"]:
        chart.lookup[place] = sizes["nodes"]
        _store(chart.nodes[sizes["nodes"]], item, key)
        sizes["nodes"] += 1
    node, edge = chart.nodes[chart.lookup[place]], chart.edges[sizes["edges"]]
    edge["left"], edge["right"], edge["weight"] = left, right, weight
    edge["older"], node["newest_edge"] = node["newest_edge"], sizes["edges"]
    sizes["edges"] += 1
    for tail in (left, right):
        weight *= 1.0 if tail == NONE else chart.nodes[tail]["score"]
    node["score"] = max(node["score"], weight)


@compiled
def _next_item(item: Item, stage: int, last: int, before_last: int, chain: int) -> Item:
    label, parent, position, tag, head_child = item[1:6]
    return Item(stage, label, parent, position, tag, head_child, last, before_last, chain)


@compiled
def _item(node: np.void) -> Item:
    phrase = node["label"], node["parent"], node["position"], node["tag"], node["head_child"]
    return Item(node["stage"], *phrase, node["last"], node["before_last"], node["chain"])


@compiled
def _store(node: np.void, item: Item, key: int) -> None:
    node["stage"], node["label"], node["parent"], node["position"], node["tag"] = item[:5]
    node["head_child"], node["last"], node["before_last"], node["chain"] = item[5:]
    node["key"], node["newest_edge"], node["score"], node["coarse_score"] = key, NONE, 0.0, 0.0
