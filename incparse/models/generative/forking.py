"""Copy trees from several batches into one, so that a prefix can go on in several ways."""

from collections.abc import Sequence
from typing import cast

import numpy as np
import torch

from incparse.grammar.ragged import stacked
from incparse.grammar.universe import NONE
from incparse.models.generative.heads import Trees
from incparse.models.generative.states import GenerativeStates, NodeStates, Text
from incparse.models.layers import rows_of
from incparse.models.scorer import ChosenTrees


def copy_trees(chosen: Sequence[ChosenTrees], text: Text, rows: np.ndarray) -> GenerativeStates:
    """The chosen trees as one batch over `text`, in which prefix p has the row rows[p]."""
    batches = [cast(GenerativeStates, each.states) for each in chosen]
    trees: list[Trees] = []
    nodes: list[NodeStates] = []
    node_count = 0
    for states, (_, tree, prefix) in zip(batches, chosen, strict=True):
        some_trees, some_nodes = _copy(states, tree, rows[prefix], node_count)
        trees.append(some_trees)
        nodes.append(some_nodes)
        node_count += len(some_nodes.label)
    return GenerativeStates(
        batches[0].network,
        text,
        Trees(
            stacked([each.frontier for each in trees], NONE),
            np.concatenate([each.row for each in trees]),
            np.concatenate([each.first_row for each in trees]),
            torch.cat([each.predict_keys for each in trees]),
            torch.cat([each.attach_keys for each in trees]),
        ),
        NodeStates(
            np.concatenate([each.label for each in nodes]),
            np.concatenate([each.finished for each in nodes]),
            torch.cat([each.tally for each in nodes]),
            torch.cat([each.state for each in nodes]),
        ),
        np.concatenate([states.foot[it.tree] for states, it in zip(batches, chosen, strict=True)]),
        max(states.position for states in batches),
    )


def _copy(
    states: GenerativeStates, tree: np.ndarray, new_row: np.ndarray, first_number: int
) -> tuple[Trees, NodeStates]:
    """Copies of some trees, each moved to its new row. NodeStates are numbered from `first_number`.

    A node records the row of its first word. Trees that move to the same row can therefore go on
    sharing a node, but each other row needs its own copy of it.
    """
    old, frontier = states.trees, states.trees.frontier[tree]
    present = frontier != NONE
    owner, node = np.nonzero(present)[0], frontier[present]
    row_and_node = new_row[owner] * len(old.first_row) + node  # one number for each pair
    _, distinct, number = np.unique(row_and_node, return_index=True, return_inverse=True)
    owner, node = owner[distinct], node[distinct]
    frontier[present] = first_number + number
    first_row = old.first_row[node] + (new_row - old.row[tree])[owner]
    keys = rows_of(old.predict_keys, node), rows_of(old.attach_keys, node)
    label, finished, tally, state = states.nodes
    return (
        Trees(frontier, new_row, first_row, *keys),
        NodeStates(label[node], finished[node], rows_of(tally, node), rows_of(state, node)),
    )
