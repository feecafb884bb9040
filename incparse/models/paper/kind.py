"""The kind `paper`."""

from incparse.models.kind import INCREMENTAL, INCREMENTAL_NETWORK_FILES, Ability, Kind

PAPER = Kind(
    summary="is the network of Costa and others (2001), which sees only tags",
    abilities=INCREMENTAL | Ability.NODE_STATES,
    files=INCREMENTAL_NETWORK_FILES,
    loader="incparse.models.paper.network:PaperNetwork.from_folder",
    trainer="incparse.models.paper.objective:TRAINER",
)
