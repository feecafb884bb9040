"""The fine pass: the lexicalised chart, built only where the coarse pass sees a chance.

A cell is filled if its coarse probability is above the threshold. Its items share out that
probability in proportion to their own scores, and an item, or a way to build one, is dropped if its
part is too small. The likelier the cell, the smaller the share that is enough.
"""

from typing import NamedTuple

import numpy as np

from incparse.models.pcfg.choices import EDGE, HEAD, LEFT, RARE, RIGHT, ROOT, Choice
from incparse.models.pcfg.coarse import CoarseGrammar
from incparse.models.pcfg.compiled import compiled, integer
from incparse.models.pcfg.inside_outside import Outlook, cell_of
from incparse.models.pcfg.kbest import NONE, Hypergraph
from incparse.models.pcfg.smoothing import Table, choice_probability, mixed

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
    + [("score", np.float64), ("worth", np.float64)]
)
_EDGE = np.dtype([("left", np.int64), ("right", np.int64), ("older", np.int64), ("weight", float)])
_SIZES = np.dtype(
    [(name, np.int64) for name in ("nodes", "edges", "cell", "first", "full")] + [("least", float)]
)


class _Chart(NamedTuple):
    nodes: np.ndarray
    edges: np.ndarray
    sizes: (
        np.ndarray
    )  # one record: the counts so far, and the cell in hand with its first node and cut-off
    cells: np.ndarray  # [cell]: its first node and the end
    under: np.ndarray  # [cell, parent]: a finished item, from which `next_under` leads on
    lookup: np.ndarray  # nodes by key; those of earlier cells count as empty places
    words: np.ndarray  # [word]: its number as an outcome, and as a condition
    threshold: float
    table: Table
    grammar: CoarseGrammar
    outlook: Outlook


def fine_chart(
    table: Table,
    grammar: CoarseGrammar,
    outlook: Outlook,
    fits: np.ndarray,
    words: np.ndarray,
    threshold: float,
) -> Hypergraph | None:
    """None if pruning leaves no tree, or too many items for the chart."""
    cells = len(outlook.mass)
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
        outlook,
    )
    _fill(chart, fits)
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
def _fill(chart: _Chart, fits: np.ndarray) -> None:
    sizes = chart.sizes[0]
    for end in range(1, len(fits) + 1):
        for start in range(end - 1, -1, -1):
            sizes["cell"], sizes["first"] = cell_of(start, end), sizes["nodes"]
            mass = chart.outlook.mass[sizes["cell"]]
            if mass > chart.threshold and not sizes["full"]:
                sizes["least"] = _LEAST_SHARE * np.sqrt(chart.threshold * mass)
                if end - start == 1:
                    _add_tags(chart, start, fits[start])
                for split in range(start + 1, end):
                    _add_siblings(chart, integer(RIGHT), cell_of(start, split), cell_of(split, end))
                    _add_siblings(chart, integer(LEFT), cell_of(split, end), cell_of(start, split))
                _close_cell(chart)
            chart.cells[sizes["cell"], 0] = sizes["first"]
            chart.cells[sizes["cell"], 1] = sizes["nodes"]
    root = Item(RIGHT, ROOT, EDGE, _NONE, EDGE, EDGE, EDGE, EDGE, 0)
    top = chart.under[sizes["cell"], ROOT]
    while top != NONE:
        _link(chart, root, top, _NONE, _sibling_probability(chart, root, top))
        top = chart.nodes[top]["next_under"]


@compiled
def _add_tags(chart: _Chart, position: int, fits: np.ndarray) -> None:
    under = chart.outlook.under[chart.sizes[0]["cell"]]
    for tag in range(len(fits)):
        for parent in range(under.shape[1]):
            if fits[tag] * under[tag, parent] > chart.sizes[0]["least"]:
                item = Item(_DONE, tag, parent, position, tag, EDGE, EDGE, EDGE, 0)
                _link(chart, item, _NONE, _NONE, fits[tag])


@compiled
def _add_siblings(chart: _Chart, side: int, head_cell: int, sibling_cell: int) -> None:
    """Join each part-built phrase of one cell to each finished item of the other."""
    for source in range(chart.cells[head_cell, 0], chart.cells[head_cell, 1]):
        node = chart.nodes[source]
        if node["stage"] != side or not node["worth"]:
            continue
        item, sibling = _item(node), chart.under[sibling_cell, node["label"]]
        while sibling != NONE:
            child = chart.nodes[sibling]
            guess = node["worth"] * child["worth"] * _coarsely(chart, item, child["label"])
            longer = _moved(item, side, child["label"], item.last, integer(0))
            if guess and guess * _outside(chart, longer) > chart.sizes[0]["least"]:
                left, right = (source, sibling) if side == RIGHT else (sibling, source)
                _link(chart, longer, left, right, _sibling_probability(chart, item, sibling))
            sibling = child["next_under"]


@compiled
def _close_cell(chart: _Chart) -> None:
    """End sides and begin phrases, in an order that completes each item before it is used."""
    sizes, total = chart.sizes[0], 0.0
    for node in chart.nodes[sizes["first"] : sizes["nodes"]]:
        total += _merit(chart, node) * _outside(chart, _item(node))
    scale = chart.outlook.mass[sizes["cell"]] / total
    for chain in range(LONGEST_CHAIN + 2):
        for stage in range(_DONE + 1):
            for number in range(sizes["first"], sizes["nodes"]):
                node = chart.nodes[number]
                if node["chain"] != chain or node["stage"] != stage:
                    continue
                if (
                    _merit(chart, node) * scale * _outside(chart, _item(node))
                    > chart.sizes[0]["least"]
                ):
                    node["worth"] = _merit(chart, node) * scale
                    if stage == _DONE:
                        _offer_as_child(chart, number)
                    elif stage == RIGHT or chain <= LONGEST_CHAIN:
                        _end_side(chart, number)


@compiled
def _end_side(chart: _Chart, source: int) -> None:
    item = _item(chart.nodes[source])
    if item.stage == RIGHT:
        ended = _moved(item, integer(LEFT), integer(EDGE), item.last, item.chain)
    else:
        label, parent, position, tag = item[1:5]
        ended = Item(_DONE, label, parent, position, tag, EDGE, EDGE, EDGE, item.chain)
    guess = chart.nodes[source]["worth"] * _coarsely(chart, item, integer(EDGE))
    if guess * _outside(chart, ended) > chart.sizes[0]["least"]:
        _link(chart, ended, source, _NONE, _sibling_probability(chart, item, _NONE))


@compiled
def _offer_as_child(chart: _Chart, source: int) -> None:
    """As a sibling in larger cells, and here as the head child of its parent."""
    node, under = chart.nodes[source], chart.under[chart.sizes[0]["cell"]]
    label, child, position, tag = node["parent"], node["label"], node["position"], node["tag"]
    node["next_under"], under[label] = under[label], source
    if chart.grammar.frame[label, child] < 0:
        return
    guess, word = node["worth"] * chart.grammar.head[label, child], chart.words[position, 1]
    for parent in range(len(under)):
        item = Item(RIGHT, label, parent, position, tag, child, EDGE, EDGE, node["chain"] + 1)
        if guess * _outside(chart, item) > chart.sizes[0]["least"]:
            choice = Choice(HEAD, label, tag, word, EDGE, EDGE, EDGE, parent, child, EDGE, RARE)
            _link(chart, item, source, _NONE, choice_probability(chart.table, choice))


@compiled
def _sibling_probability(chart: _Chart, item: Item, sibling: int) -> float:
    """Of that node as the item's next sibling; for NONE, of the end of the side."""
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
def _coarsely(chart: _Chart, item: Item, child: int) -> float:
    """The coarse probability of the item's next sibling."""
    grammar = chart.grammar
    state = grammar.state[item.stage, grammar.frame[item.label, item.head_child], item.last]
    return float(grammar.sibling[state, child])


@compiled
def _outside(chart: _Chart, item: Item) -> float:
    """The coarse estimate, in the cell in hand."""
    grammar, outlook, cell = chart.grammar, chart.outlook, chart.sizes[0]["cell"]
    if item.stage == _DONE:
        return float(outlook.under[cell, item.label, item.parent])
    parents, likeliest = outlook.parents[cell, item.label], 0.0
    if not parents[item.parent]:
        return 0.0
    for posterior in parents:
        likeliest = max(likeliest, posterior)
    state = grammar.state[item.stage, grammar.frame[item.label, item.head_child], item.last]
    return float(outlook.state[cell, state] * parents[item.parent] / likeliest)


@compiled
def _merit(chart: _Chart, node: np.void) -> float:
    """The score with a guess for the head's tag, which is paid for only when the item attaches."""
    return float(node["score"] * chart.grammar.head_tag[node["label"], node["tag"]])


@compiled
def _link(chart: _Chart, item: Item, left: int, right: int, weight: float) -> None:
    """Record one way to build the item, which is added to the cell if it is new."""
    sizes, key = chart.sizes[0], integer(0)
    crowded = sizes["nodes"] - sizes["first"] == _MOST_IN_CELL
    if crowded or sizes["nodes"] == len(chart.nodes) or sizes["edges"] == len(chart.edges):
        sizes["full"] = 1
        return
    for field in item:
        key = mixed(key, field)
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
def _moved(item: Item, stage: int, last: int, before_last: int, chain: int) -> Item:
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
    node["key"], node["newest_edge"], node["score"], node["worth"] = key, NONE, 0.0, 0.0
