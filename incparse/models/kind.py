"""How a kind of model describes itself: what it can give, and where its code is."""

from dataclasses import dataclass
from enum import Flag, auto

from incparse.locations import UNIVERSE


class Ability(Flag):
    """Something that a model can give or do. Code asks for these, never for a kind's name."""

    STEPS = auto()  # it is a `Scorer`, and holds connected trees after every word
    SURPRISAL = auto()  # it predicts words from left to right, so it is a language model
    LEXICON = auto()  # it has `words`, a vocabulary and speller that a trigram can share
    NODE_STATES = auto()  # it has `view(tree)`, which gives a state for each node
    K_BEST = auto()  # it gives several parses of a sentence, with their probabilities
    GIVEN_TAGS = auto()  # it obeys the tags of a `Constraint`
    GIVEN_PHRASES = auto()  # it obeys the phrases of a `Constraint`
    GPU = auto()  # it runs faster on a GPU


# The beam search gives all of these to any `Scorer`.
INCREMENTAL = Ability.STEPS | Ability.K_BEST | Ability.GIVEN_TAGS | Ability.GIVEN_PHRASES

WEIGHTS, VOCABULARY = "weights.safetensors", "vocabulary.json"
NETWORK_FILES = (WEIGHTS, VOCABULARY)
INCREMENTAL_NETWORK_FILES = (*NETWORK_FILES, UNIVERSE)

# Each completes the sentence "The model NAME ...".
WHEN_MISSING = {
    Ability.STEPS: "sees the whole sentence, so it has no word-by-word steps",
    Ability.SURPRISAL: "does not predict words from left to right, so it gives no surprisal",
    Ability.LEXICON: "has no vocabulary and speller for a trigram to share",
    Ability.NODE_STATES: "has no state to show for each node",
    Ability.K_BEST: "gives only one parse of a sentence",
    Ability.GIVEN_TAGS: "chooses its own tags, so it cannot be given tags",
    Ability.GIVEN_PHRASES: "chooses its own phrases, so it cannot be given phrases",
    Ability.GPU: "would gain nothing from a GPU",
}


@dataclass(frozen=True)
class Kind:
    """Code is named as "module:object", so that reading a Kind imports nothing heavy."""

    summary: str  # completes the sentence "NAME ...", in a menu of models
    abilities: Ability
    files: tuple[str, ...]  # what its folder holds besides model.json, in the order of hashing
    loader: str  # a function from a model's folder and a device to the model
    trainer: str  # a `NetworkTrainer` or a `CountTrainer`
