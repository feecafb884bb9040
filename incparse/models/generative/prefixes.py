"""What the parts of the generative network take from its word encoder."""

from typing import NamedTuple

from torch import Tensor


class Prefixes(NamedTuple):
    """The encoder's vectors, split by use. Each has one row for each prefix of each sentence.

    A sentence's first row is its empty prefix. So its row r has read the tokens before token r,
    and its row r + 1 is the first that knows token r.
    """

    leaf: Tensor  # the last word, as a subtree
    first: Tensor  # for a node that starts with the last word
    latest: Tensor  # for a node whose latest child starts with the last word
    attach: Tensor  # to attach the last word
    predict: Tensor  # to predict the next tag and class of word
    next_form: Tensor  # to predict the next form within its class
    next_casing: Tensor  # to predict the next word's capitals
