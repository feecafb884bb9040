"""The kind `teacher`."""

from incparse.models.kind import NETWORK_FILES, Ability, Kind

TEACHER = Kind(
    summary="sees the whole sentence, and labels text for self-training",
    abilities=Ability.GPU,
    files=NETWORK_FILES,
    loader="incparse.models.spans.network:Teacher.from_folder",
    trainer="incparse.models.spans.objective:TRAINER",
)
