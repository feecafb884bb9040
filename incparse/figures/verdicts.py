"""The verdicts of `measures.trail`, in words. `name` says what is followed, such as "intended"."""

from __future__ import annotations

from incparse.figures.captions import describe_word, quoted
from incparse.measures.trail import Fault, Trail, fault_of


def describe_survival(trail: Trail, words: list[str], name: str) -> str:
    """Say whether the beam keeps the followed reading, or where it loses it."""
    beam = f"A beam of {trail.width}"
    if trail.lost is None:
        return f"{beam} keeps the {name} reading to the end."
    if trail.unknown_label:
        label = quoted(trail.unknown_label)
        return f"No beam can find the {name} tree, because the model has no label {label}."
    loses = f"{beam} loses the {name} reading at {describe_word(words, trail.lost)}"
    if trail.lost == trail.no_path:
        return f"{loses}: the grammar has no such connection path."
    if trail.lost == trail.no_tag:
        return f"{loses}: the model rules out that word's tag."
    return f"{loses}."


def describe_fault(trail: Trail, widest: Trail, name: str) -> str:
    """Say whose fault it is that the followed reading did not win. Empty if it won."""
    words, wide = trail.standings[-1].root.words(), f"beam of {widest.width}"
    match fault_of(trail, widest):
        case None:
            return ""
        case Fault.BEAM:
            return f"The beam is at fault: a {wide} ends with the {name} reading."
        case Fault.LABEL:
            return "Check how that label is spelt."
        case Fault.PATH:
            word = describe_word(words, widest.no_path or 0)
            return f"The grammar is at fault: it lacks the {name} connection path for {word}."
        case Fault.TAG:
            word = describe_word(words, widest.no_tag or 0)
            return f"The model is at fault: it rules out the {name} tag for {word}."
        case Fault.MODEL if trail.standings[-1].rank == 1:
            return (
                "It scores higher than what this beam ends with, but the model is still at fault: "
                f"a {wide} finds another reading that it prefers."
            )
        case Fault.MODEL:
            return f"The model is at fault: even with a {wide}, it prefers another reading."
        case Fault.UNDECIDED:
            return (
                f"Even a {wide} loses it, although it scores higher than all that this beam ends "
                "with. So a still wider beam may find it, or may find a better rival."
            )
