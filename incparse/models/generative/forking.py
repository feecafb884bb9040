"""Reading a token at a time, so that one prefix and its trees can go on in several ways."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from incparse.grammar.ragged import stacked
from incparse.grammar.universe import NONE
from incparse.models.generative.heads import Trees
from incparse.models.generative.language_model import Context
from incparse.models.generative.large import LargeNetwork
from incparse.models.generative.network import GenerativeNetwork, GenerativeStates, Nodes, Text
from incparse.models.generative.reader import BOUNDARY
from incparse.models.layers import rows_of


class Heard(NamedTuple):
    """What the reader holds after a prefix."""

    rows: Tensor  # its outputs for this prefix and each shorter one
    memory: Tensor
    context: Context | None  # the pretrained language model's, if there is one


def heard_nothing(network: GenerativeNetwork) -> Heard:
    context, hints = None, None
    if isinstance(network, LargeNetwork):
        context = network.language_model.empty_context()
        hints = network.standardised(torch.zeros_like(network.hint_mean)[None])
    words = network.words.describe([BOUNDARY])
    rows, memory = network.reader.step(words, network.words.embedding, None, hints)
    return Heard(rows, memory[0], context)


def heard_between(network: GenerativeNetwork, ended: Heard, nothing: Heard) -> Heard:
    """Before the next sentence. Only a pretrained language model remembers the last one."""
    if isinstance(network, LargeNetwork) and ended.context and nothing.context:
        context = network.language_model.next_sentence(ended.context, nothing.context)
        return nothing._replace(context=context)
    return nothing


def hear(
    network: GenerativeNetwork, before: Sequence[Heard], tokens: Sequence[str]
) -> tuple[Text, list[Heard], np.ndarray | None]:
    """Each prefix with its next token, which may be BOUNDARY, as a text and as longer prefixes.

    Also the pretrained language model's own log probability of each token, if there is one.
    """
    contexts: Sequence[Context | None] = [None] * len(before)
    hints, own_guesses = None, None
    if isinstance(network, LargeNetwork):
        earlier = [each.context for each in before if each.context]
        contexts, states, own_guesses = network.language_model.extend(earlier, tokens)
        hints = network.standardised(states)
    words, reader = network.words.describe(tokens), network.reader
    memory = torch.stack([each.memory for each in before])
    added, memory = reader.step(words, network.words.embedding, memory, hints)
    pairs = zip(before, added.split(1), strict=True)
    rows = torch.cat([part for each, row in pairs for part in (each.rows, row)])
    lengths = [len(each.rows) + 1 for each in before]
    prefixes, last = reader.prefixes(rows), np.cumsum(lengths) - 2
    guess, casing = rows_of(prefixes.guess, last), rows_of(prefixes.casing, last)
    owner = np.repeat(range(len(before)), lengths)  # only a prefix's last row is asked for these
    text = Text(
        prefixes,
        words.number[owner],
        np.array([token == BOUNDARY for token in tokens])[owner],
        rows_of(network.words.word_given_class(words, guess, casing), owner),
        network.attacher.path_vectors(),
    )
    after = list(map(Heard, rows.split(lengths), memory, contexts))
    return text, after, own_guesses


def replanted(
    text: Text, groves: Sequence[tuple[GenerativeStates, np.ndarray, np.ndarray]]
) -> GenerativeStates:
    """Copies of trees from several batches, as one batch over `text`.

    Each grove is (states, which of its trees, the row of `text` that each now covers).
    """
    trees, nodes, count = [], [], 0
    for states, tree, row in groves:
        old, frontier = states.trees, states.trees.frontier[tree]
        present = frontier != NONE
        owner, node = np.nonzero(present)[0], frontier[present]
        _, first, number = np.unique(row[owner] * len(old.first_row) + node, True, True)
        owner, node = owner[first], node[first]
        frontier[present] = count + number
        count += len(node)
        first_row = old.first_row[node] + (row - old.row[tree])[owner]
        keys = rows_of(old.predict_keys, node), rows_of(old.attach_keys, node)
        trees.append((frontier, row, first_row, *keys))
        label, finished, tally, state = states.nodes
        nodes.append((label[node], finished[node], rows_of(tally, node), rows_of(state, node)))
    frontiers, rows, first_rows, *all_keys = zip(*trees, strict=True)
    labels, counts, tallies, vectors = zip(*nodes, strict=True)
    return GenerativeStates(
        groves[0][0].network,
        text,
        Trees(
            stacked(frontiers, NONE),
            np.concatenate(rows),
            np.concatenate(first_rows),
            *map(torch.cat, all_keys),
        ),
        Nodes(
            np.concatenate(labels), np.concatenate(counts), torch.cat(tallies), torch.cat(vectors)
        ),
        np.concatenate([states.foot[tree] for states, tree, _ in groves]),
        max(states.position for states, _, _ in groves),
    )
