"""The vocabulary, the tags that each form can have, and the classes of forms."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch

from incparse.models.encoders.pretrained import pretrained
from incparse.models.encoders.protocol import END
from incparse.models.generative.forms import describe
from incparse.models.generative.words import BLOCK, UNKNOWN, singles_among
from incparse.models.network import low_precision
from incparse.models.objective import batches_by_words
from incparse.trees.tree import Label

_NOISE = 3e-4  # a tag with less than this share of a form's uses counts as a labelling mistake
_OPEN_CLASS = 0.003  # a tag is open if this share of its uses are forms seen once
_PLAUSIBLE = 0.015  # the least share of a form's new uses for which an unseen tag is allowed
_VECTOR_LAYERS = 3  # enough for a language model to put a word's pieces together


class FormTable(NamedTuple):
    forms: list[str]  # in the order that WordModel expects
    counts: np.ndarray  # [forms, tags], smoothed
    vectors: np.ndarray | None  # [forms, width], from a pretrained model


def lexicon_from_uses(
    uses: Counter[tuple[str, Label]], tags: Sequence[Label], size: int, width: int, source: str
) -> FormTable:
    """`uses` counts (word, tag). `source` names a pretrained language model, or is empty."""
    spellings: Counter[str] = Counter()
    for (word, _), count in uses.items():
        spellings[word] += count
    # Each form's most frequent spelling, which comes last and so replaces the others.
    commonest = {describe(word).form: word for word, _ in reversed(spellings.most_common())}
    rows = {form: row for row, form in enumerate(commonest)}
    seen = np.zeros((len(rows), len(tags)))
    for (word, tag), count in uses.items():
        if tag in tags:
            seen[rows[describe(word).form], tags.index(tag)] += count
    order = np.argsort(-seen.sum(axis=1), kind="stable")
    # The vocabulary has the most frequent forms that were seen twice, and two special entries.
    known = order[: min(size - 2, int((seen.sum(axis=1) > 1).sum()))]
    unknown = seen[order[len(known) :]].sum(axis=0)
    if not unknown.any():
        unknown = np.minimum(seen.sum(axis=0), 1)
    counts = np.vstack([unknown, np.zeros_like(unknown), _smoothed(seen)[known]])
    names = list(commonest)
    forms = ["", END, *(names[row] for row in known)]
    assert forms[UNKNOWN] == ""

    vectors = None
    features = [np.sqrt(_shares(counts)), np.log1p(counts.sum(axis=1, keepdims=True)) / 4]
    if source:
        vectors = _word_vectors([commonest.get(form, ".") for form in forms], source, width)
        features.append(vectors / np.sqrt(width))
    singles = singles_among(len(forms))
    in_blocks = _blocks(np.arange(singles, len(forms)), np.hstack(features))
    order = np.append(np.arange(singles), in_blocks)
    ordered = None if vectors is None else vectors[order]
    return FormTable([forms[row] for row in order], counts[order], ordered)


def _shares(counts: np.ndarray) -> np.ndarray:
    shares: np.ndarray = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-9)
    return shares


def _smoothed(seen: np.ndarray) -> np.ndarray:
    """Give an open-class form a small count for tags that it could have, but was not seen with.

    If a form has some tag only once, that tag was new to it at the time. Counting such cases
    shows which new tags follow from which known ones: a plural noun may turn out to be a verb
    in -s, but hardly a preposition.
    """
    totals = seen.sum(axis=1, keepdims=True)
    once = (seen == 1) & (totals > 1)
    leads_to = (seen / np.maximum(totals - 1, 1)).T @ once
    np.fill_diagonal(leads_to, 0)
    is_open = seen[totals[:, 0] == 1].sum(axis=0) > _OPEN_CLASS * seen.sum(axis=0)
    new = (_shares(seen) * is_open) @ _shares(leads_to * is_open)
    smoothed: np.ndarray = seen * (seen >= _NOISE * totals) + 0.3 * new * (new >= _PLAUSIBLE)
    return smoothed


def _blocks(members: np.ndarray, features: np.ndarray) -> np.ndarray:
    """Order the members so that similar ones share a block. They are split in two along their
    first principal component, and so is each half, until the parts are blocks."""
    if len(members) <= BLOCK:
        return members
    centred = features[members] - features[members].mean(axis=0)
    members = members[np.argsort(centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1])]
    half = len(members) // BLOCK // 2 * BLOCK
    return np.append(_blocks(members[:half], features), _blocks(members[half:], features))


@torch.inference_mode()
def _word_vectors(words: Iterable[str], source: str, width: int) -> np.ndarray:
    """A language model's state after each word alone: standardised, then reduced by PCA."""
    tokenizer, model = pretrained(source, num_hidden_layers=_VECTOR_LAYERS)
    pieces = [
        [tokenizer.eos_token_id, *each[-8:]]
        for each in tokenizer([" " + word for word in words], add_special_tokens=False).input_ids
    ]
    lengths = np.array([len(each) for each in pieces])
    states = torch.zeros(len(pieces), model.config.hidden_size)
    for batch in batches_by_words(lengths, 2000):
        rows = [torch.tensor(pieces[index]) for index in batch]
        with low_precision(states.device):
            output = model(torch.nn.utils.rnn.pad_sequence(rows, batch_first=True))[0]
        states[batch] = output[np.arange(len(batch)), lengths[batch] - 1].float()
    states = (states - states.mean(dim=0)) / (states.std(dim=0) + 1e-6)
    reduced = states @ torch.linalg.eigh(states.T @ states)[1][:, -width:]
    reduced = reduced / (reduced.std(dim=0) + 1e-6).sqrt()  # evens out the variances in part
    vectors: np.ndarray = (reduced / reduced.std()).numpy()
    return vectors
