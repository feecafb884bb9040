"""The kind `pcfg`."""

from incparse.models.kind import Ability, Kind

VOCABULARY, COUNTS = "vocabulary.json.xz", "counts.safetensors.xz"

PCFG = Kind(
    summary="is a chart parser, which sees the whole sentence",
    abilities=Ability.K_BEST | Ability.GIVEN_TAGS,
    files=(VOCABULARY, COUNTS),
    loader="incparse.models.pcfg.store:load_pcfg",
    trainer="incparse.models.pcfg.counting:TRAINER",
)
