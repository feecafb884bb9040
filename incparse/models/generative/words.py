"""P(word | tag, tree), normalised over all strings.

    P(class | tag, tree) · P(form | class, tag, prefix) · P(casing | form, tag, prefix)

A frequent form is a class of its own. The other forms are grouped into classes of BLOCK forms.

Each of the first two factors is a count from the lexicon, which depends on the tag, times a learned
weight, which does not. One matrix product therefore normalises the factor for all tags at once,
and a form can never take a tag that the lexicon denies it.

Form 0 stands for all forms outside the vocabulary. The speller shares its probability among them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from incparse.grammar.ragged import places_in_runs
from incparse.models.generative.forms import Casing, describe, impossible_casings, pattern_costs
from incparse.models.generative.spelling import Speller
from incparse.models.layers import Linear, array, index_on, rows_of, table, zeroed

UNKNOWN = 0
BLOCK = 128  # forms in a shared class
CASING_WIDTH = 32
_SINGLES = 256  # at least this many forms have their own class
_LEVELS_PER_NAT = 10  # the lexicon is stored as log probabilities, rounded to one byte each
_GROUP_SIZE = 8  # tokens that share one copy of a block's embeddings
_TINY = 1e-30


class Words(NamedTuple):
    """Tokens as arrays."""

    forms: list[str]
    number: np.ndarray  # in the vocabulary
    casing: np.ndarray
    letters: np.ndarray
    clues: np.ndarray  # [tokens, clues]


def singles_among(forms: int) -> int:
    """How many forms have their own class, so that the rest fill whole blocks."""
    return forms if forms <= _SINGLES else _SINGLES + (forms - _SINGLES) % BLOCK


class WordModel(nn.Module):
    def __init__(self, forms: Sequence[str], tags: int, width: int, context: int) -> None:
        super().__init__()
        self.forms = forms
        self.numbers = {form: number for number, form in enumerate(forms)}
        self.singles = singles_among(len(forms))
        self.embedding = table(len(forms), width)  # also the input of the word encoder
        classes = self.singles + (len(forms) - self.singles) // BLOCK
        self.class_scores = zeroed(Linear(context, classes))
        self.casing_of_form = Linear(width, CASING_WIDTH)
        self.casing = Linear(CASING_WIDTH, tags * len(Casing))
        self.speller = Speller(tags)
        self.levels = nn.Buffer(torch.zeros(len(forms), tags, dtype=torch.uint8))
        self.spelled_known = nn.Buffer(torch.zeros(tags))  # P(the speller spells a known form)
        self.lexicon: Tensor = nn.Buffer(torch.zeros(0), persistent=False)  # [forms, tags]
        self.class_prior: Tensor = nn.Buffer(torch.zeros(0), persistent=False)  # [classes, tags]
        self.register_load_state_dict_post_hook(_after_loading)  # type: ignore[no-untyped-call]

    def set_lexicon(self, counts: np.ndarray) -> None:
        """`counts` is [forms, tags], with zero where the form cannot have the tag."""
        shares = torch.as_tensor(counts / np.maximum(counts.sum(axis=0), _TINY))
        levels = (255 + _LEVELS_PER_NAT * shares.log()).round().clamp(min=1)
        self.levels.copy_(torch.where(shares > 0, levels, 0))
        self.unpack_lexicon()

    def unpack_lexicon(self) -> None:
        """Work out the tables of probabilities from the stored `levels`."""
        levels = self.levels.float()
        self.lexicon = torch.where(levels > 0, ((levels - 255) / _LEVELS_PER_NAT).exp(), 0)
        blocks = self._blocks(self.lexicon).sum(dim=1)
        self.class_prior = torch.cat([self.lexicon[: self.singles], blocks])

    @torch.no_grad()
    def measure_speller(self) -> None:
        """Call this after training. The speller also gives some probability to known forms.
        That share is measured here and later divided out, so that unknown forms sum to one."""
        tags = self._open_tags()
        spelled = self.speller(self.forms[1:], tags)
        self.spelled_known[index_on(spelled, tags)] = spelled.exp().sum(dim=0)

    def describe(self, tokens: Sequence[str]) -> Words:
        forms, casing, letters, clues = zip(*map(describe, tokens), strict=True)
        number = np.array([self.numbers.get(form, UNKNOWN) for form in forms])
        return Words(list(forms), number, np.array(casing), np.array(letters), np.array(clues))

    def class_given_tags(self, context: Tensor, number: np.ndarray) -> Tensor:
        """[trees, tags]: log P(class of form `number` | tag, tree)."""
        classes = np.minimum(number, self.singles + (number - self.singles) // BLOCK)
        scores = _below_zero(self.class_scores(context))
        totals = (scores.exp() @ self.class_prior).float().clamp(min=_TINY)
        chosen = scores.gather(1, index_on(scores, classes)[:, None])
        return chosen - totals.log() + rows_of(self.class_prior, classes).log()

    def word_given_class(
        self, words: Words, query: Tensor, casing: Tensor, gold_tags: np.ndarray | None = None
    ) -> Tensor:
        """[tokens, tags]: log P(word | class, tag, prefix), which needs no tree.

        `query` and `casing` are the encoder's predictions of the form and of its capitals.
        With `gold_tags`, an unknown word's value is right for its own tag only.
        """
        scores = self._casing(words, casing)
        shared = np.flatnonzero(words.number >= self.singles)
        if len(shared):
            within = self._within_block(words.number[shared], rows_of(query, shared))
            scores = scores.index_add(0, index_on(scores, shared), within)
        unknown = np.flatnonzero(words.number == UNKNOWN)
        if len(unknown):
            tags = self._open_tags() if gold_tags is None else gold_tags[unknown, None]
            spelled = self.speller([words.forms[token] for token in unknown], tags)
            cells = index_on(scores, unknown)[:, None], index_on(scores, tags)
            spelled = spelled - (-self.spelled_known[cells[1]]).log1p()
            scores = scores.index_put(cells, spelled, accumulate=True)
        return scores

    def next_forms(self, context: Tensor, belief: Tensor, query: Tensor) -> Tensor:
        """[forms]: P(next form), given [trees, tags] probabilities and one prefix's `query`."""
        weights = _below_zero(self.class_scores(context)).exp()
        totals = (weights @ self.class_prior).clamp(min=_TINY)
        classes = (weights.T @ (belief / totals)) * self.class_prior
        scores = _below_zero(self._blocks(self.embedding) @ query)
        within = scores.exp()[:, :, None] * self._blocks(self.lexicon)
        share = classes[self.singles :] / within.sum(dim=1).clamp(min=_TINY)
        in_blocks = (within @ share[..., None]).flatten()
        return torch.cat([classes[: self.singles].sum(dim=1), in_blocks])

    def _blocks(self, values: Tensor) -> Tensor:
        return values[self.singles :].view(-1, BLOCK, values.shape[1])

    def _open_tags(self) -> np.ndarray:
        """The tags that an unknown form can have."""
        return np.flatnonzero(array(self.levels[UNKNOWN]))

    def _within_block(self, number: np.ndarray, query: Tensor) -> Tensor:
        """[tokens, tags]: log P(form | its block, tag, prefix).

        Each token's query is multiplied by the embeddings of its block. Copying those for every
        token would be slow, so tokens of one block share a copy, in groups of _GROUP_SIZE.
        """
        block, member = np.divmod(number - self.singles, BLOCK)
        order = np.argsort(block, kind="stable")
        place_in_group = places_in_runs(block[order]) % _GROUP_SIZE
        starts_group = place_in_group == 0
        group_blocks = block[order][starts_group]
        row = np.empty_like(order)  # of each token, in a table with _GROUP_SIZE rows for each group
        row[order] = (np.cumsum(starts_group) - 1) * _GROUP_SIZE + place_in_group
        queries = query.new_zeros(len(group_blocks) * _GROUP_SIZE, query.shape[1])
        queries = queries.index_copy(0, index_on(query, row), query)
        with torch.autocast(query.device.type, enabled=False):  # casting costs more than it saves
            members = rows_of(self._blocks(self.embedding), group_blocks).transpose(1, 2)
            scores = _below_zero(queries.view(len(group_blocks), _GROUP_SIZE, -1) @ members)
            totals = scores.exp() @ rows_of(self._blocks(self.lexicon), group_blocks)
        chosen = rows_of(scores.flatten(), row * BLOCK + member)[:, None]
        totals = rows_of(totals.flatten(0, 1), row).clamp(min=_TINY)
        return chosen - totals.log() + rows_of(self.lexicon, number).log()

    def _casing(self, words: Words, context: Tensor) -> Tensor:
        """[tokens, tags]: log P(capitals | form, tag, prefix)."""
        hidden = context + self.casing_of_form(rows_of(self.embedding, words.number))
        scores = self.casing(hidden.relu()).float().view(len(hidden), len(Casing), -1)
        impossible = impossible_casings(words.letters)
        scores = scores.masked_fill(index_on(scores, impossible)[..., None], -torch.inf)
        cells = np.arange(len(hidden)) * len(Casing) + words.casing
        cost = pattern_costs(words.casing, words.letters).astype(np.float32)
        chosen = rows_of(scores.log_softmax(dim=1).flatten(0, 1), cells)
        return chosen - index_on(scores, cost)[:, None]


def _after_loading(words: WordModel, mismatched_keys: object) -> None:
    words.unpack_lexicon()


def _below_zero(scores: Tensor) -> Tensor:
    """The scores less their maximum, so that exp cannot overflow."""
    scores = scores.float()
    return scores - scores.detach().amax(dim=-1, keepdim=True)
