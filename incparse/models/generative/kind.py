"""The kinds `default` and `large`."""

from incparse.models.kind import INCREMENTAL, INCREMENTAL_NETWORK_FILES, Ability, Kind

DEFAULT = Kind(
    summary="knows words, and gives surprisal",
    abilities=INCREMENTAL | Ability.SURPRISAL | Ability.LEXICON | Ability.GPU,
    files=INCREMENTAL_NETWORK_FILES,
    loader="incparse.models.generative.network:GenerativeNetwork.from_folder",
    trainer="incparse.models.generative.trainers:DEFAULT",
)
LARGE = Kind(
    summary="adds a pretrained language model",
    abilities=DEFAULT.abilities,
    files=INCREMENTAL_NETWORK_FILES,
    loader="incparse.models.generative.large:LargeNetwork.from_folder",
    trainer="incparse.models.generative.trainers:LARGE",
)
