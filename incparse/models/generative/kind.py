"""The kinds `default` and `large`."""

from incparse.models.kind import INCREMENTAL, Ability, Kind

DEFAULT = Kind(
    summary="knows words, and gives surprisal",
    abilities=INCREMENTAL | Ability.SURPRISAL | Ability.LEXICON | Ability.GPU,
    loader="incparse.models.generative.network:GenerativeNetwork.from_folder",
    trainer="incparse.models.generative.trainers:DEFAULT",
)
LARGE = Kind(
    summary="adds a pretrained language model",
    abilities=DEFAULT.abilities,
    loader="incparse.models.generative.large:LargeNetwork.from_folder",
    trainer="incparse.models.generative.trainers:LARGE",
)
