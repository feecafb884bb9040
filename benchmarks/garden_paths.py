"""How many of the SAP benchmark's garden-path sentences end with the intended reading.

    python benchmarks/garden_paths.py items_ClassicGP.pivot.csv [--model M] [--beam N]

In all three constructions the disambiguating word is the verb of a clause, after its subject.
NP/S: that clause lies inside a verb phrase. NP/Z: it is the main clause, and a subordinate clause
precedes its subject. MV/RR: it is the main clause, and its subject starts the sentence.
"""

import csv
from collections import Counter
from pathlib import Path

import typer

import incparse
from incparse.search.widths import WIDE
from incparse.text.tokenized import sentence_from_text
from incparse.text.tokens import split_at_spaces
from incparse.trees.tree import Tree


def is_intended(tree: Tree, construction: str, verb: int) -> bool:
    """`verb` is the disambiguating token's position."""
    node, start, above = tree, 0, []
    while node.children:
        earlier = []
        for child in node.children:
            if start + len(child.leaves()) > verb:
                break
            start += len(child.leaves())
            earlier.append(child.label)
        earlier = [label for label in earlier if label not in (",", "ADVP")]
        if node.label == "S" and child.label == "VP" and start == verb and earlier:
            if construction == "NPS":
                return earlier == ["NP"] and "VP" in above
            return not above and earlier == (["SBAR", "NP"] if construction == "NPZ" else ["NP"])
        above.append(node.label)
        node = child
    return False


def main(items: Path, model: str = "default", beam: int = WIDE) -> None:
    with items.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    sentences = [sentence_from_text(row["Sentence"]) for row in rows]
    right: Counter[str] = Counter()
    parses = incparse.load(model).k_best(sentences, beam)
    for row, sentence, (best,) in zip(rows, sentences, parses, strict=True):
        word = split_at_spaces(sentence.text)[int(row["disambPosition_0idx"])]
        verb = [token.start for token in sentence.tokens].index(word.start)
        right[row["condition"]] += is_intended(best.tree, row["condition"].split("_")[0], verb)
    for condition, count in sorted(Counter(row["condition"] for row in rows).items()):
        print(f"{condition}: {right[condition]} of {count}")
    print(f"all: {right.total()} of {len(rows)}")


if __name__ == "__main__":
    typer.run(main)
