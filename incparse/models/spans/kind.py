"""The kind `teacher`."""

from incparse.models.kind import Ability, Kind

TEACHER = Kind(
    summary="sees the whole sentence, and labels text for self-training",
    abilities=Ability.GPU,
    loader="incparse.models.spans.network:Teacher.from_folder",
    trainer="incparse.models.spans.objective:TRAINER",
)
