"""What a model loses when treebank sentences are typed as people type them.

python benchmarks/typed_text.py TREEBANK [--model M] [--beam N] [--show-errors]
"""

from collections.abc import Callable
from pathlib import Path

import typer

import incparse
from incparse.evaluation.parseval import tally, total
from incparse.models.generative.augmentation import in_lower_case, without_final_stop
from incparse.search.widths import WIDE
from incparse.text.tokenized import sentence_from_tokens
from incparse.trees.tree import Tree
from incparse.trees.treebank import read_treebank

_CURLY = {"``": "“", "''": "”"}
_BRACKETS = ("-LRB-", "-RRB-")


def with_curly_quotes(tree: Tree) -> Tree:
    def curl(leaf: Tree) -> Tree:
        return leaf._replace(word=_CURLY.get(leaf.label, '"')) if leaf.word == '"' else leaf

    return tree.edit_leaves(curl) or tree


STYLES: dict[str, Callable[[Tree], Tree]] = {
    "as in the treebank": lambda tree: tree,
    "no final stop": without_final_stop,
    "lower case": in_lower_case,
    "both": lambda tree: in_lower_case(without_final_stop(tree)),
    "curly quotes": with_curly_quotes,
}


def main(
    treebank: Path, model: str = "default", beam: int = WIDE, show_errors: bool = False
) -> None:
    parser, trees = incparse.load(model), read_treebank([treebank]).trees
    print("| Text | Sentences | F1 | Exactly right, % |\n|---|---|---|---|")
    for name, style in STYLES.items():
        gold = [style(tree) for tree in trees]
        parses = parser.k_best([sentence_from_tokens(tree.words()) for tree in gold], beam)
        tallies = [tally(tree, best.tree) for tree, (best,) in zip(gold, parses, strict=True)]
        rows = {name: tallies}
        if gold == trees and name != "curly quotes":
            marked = zip(gold, tallies, strict=True)
            rows["those with real brackets"] = [
                each for tree, each in marked if any(tag in _BRACKETS for tag in tree.tags())
            ]
        for row, counted in rows.items():
            if counted:
                scores = total(counted).scores()
                print(
                    f"| {row} | {len(counted)} | {scores['f1']:.2f} | {scores['exact_match']:.1f} |"
                )
        for tree, (best,), each in zip(gold, parses, tallies, strict=True):
            if show_errors and gold == trees and not each.exact:
                print(f"  wanted {tree}\n  found  {best.tree}")
        show_errors = False


if __name__ == "__main__":
    typer.run(main)
