"""Perplexity on MASC's test split: a parser, its trigram, and the two interpolated.

python benchmarks/perplexity.py DATA [--model default] [--beam 20] [--every 1]

The trigram is not pruned, and reads every file that the parser's model.json lists.
"""

import gc
from pathlib import Path

import numpy as np
import typer

import incparse
from incparse.jobs.workers import limit_threads
from incparse.language.model import LanguageModel
from incparse.language.perplexity import perplexity, token_log_probabilities
from incparse.language.trigram import train_trigram
from incparse.language.trigram_files import shipped_trigram
from incparse.models.mixing import best_weight, mixed
from incparse.parser import Parser
from incparse.training.corpus import read_corpus
from incparse.trees.treebank import read_treebank

DEV_STRIDE = 4  # one weight needs few sentences


def files_read(parser: Parser, data: Path) -> set[Path]:
    """A model that started from another is taken to have started from `default`."""
    training = parser.card["training"]
    prose = training.get("self_training", {}).get("files", {})
    files = {data / "treebanks" / name for name in training["files"]}
    files |= {data / "prose" / Path(name).name for name in prose}
    return files | files_read(incparse.load(), data) if "started_from" in training else files


def scores(model: LanguageModel, sentences: list[list[str]]) -> np.ndarray:
    return np.concatenate(token_log_probabilities(model, sentences))


def main(data: Path, model: str = "default", beam: int = 20, every: int = 1) -> None:
    limit_threads()
    gc.set_threshold(1_000_000)
    parser = incparse.load(model)
    corpus = read_corpus(sorted(files_read(parser, data))).sentences
    words = parser.network.words
    trigram, parsing = train_trigram(corpus, words), parser.language_model(beam)
    dev, test = (
        [tree.words() for tree in read_treebank([data / "treebanks/masc" / split]).trees[::stride]]
        for split, stride in (("dev", every * DEV_STRIDE), ("test", every))
    )
    weight = best_weight(scores(parsing, dev), scores(trigram, dev))
    baseline, own = scores(trigram, test), scores(parsing, test)
    rows = {
        "its trigram": baseline,
        "the shipped trigram": scores(shipped_trigram(), test),
        model: own,
        f"{weight} {model} + {1 - weight:.2f} its trigram": mixed(own, baseline, weight),
    }
    if every > 1 and model != "default":  # to compare the two on one sample
        rows["default"] = scores(incparse.load().language_model(beam), test)
    listed = [word for sentence in test for word in (*sentence, " ")]
    known = words.describe(listed).number > 0
    print(f"The trigram read {sum(map(len, corpus)):,} tokens.")
    print(
        f"{len(test):,} sentences, {len(own):,} tokens and ends, {1 - known.mean():.1%} spelled\n"
    )
    print("| Model | Perplexity | Below its trigram, % | Known forms only |\n|---|---|---|---|")
    for name, each in rows.items():
        gain = 100 * (1 - perplexity(each) / perplexity(baseline))
        print(f"| {name} | {perplexity(each):.1f} | {gain:.1f} | {perplexity(each[known]):.1f} |")


if __name__ == "__main__":
    typer.run(main)
