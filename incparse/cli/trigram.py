"""`incparse trigram`: treebanks and text in, a Kneser-Ney trigram out."""

from pathlib import Path
from typing import Annotated

import typer

from incparse.cli.console import say
from incparse.cli.inputs import model_files
from incparse.cli.options import load_parser
from incparse.errors import InputError
from incparse.jobs.outputs import STANDARD_STREAM, reserved_file


def trigram(
    context: typer.Context,
    texts: Annotated[
        list[Path], typer.Argument(help="Treebanks, and running text as .txt or .txt.xz files.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")],
    model: Annotated[
        str, typer.Option(help="The parser whose vocabulary and speller it shares.")
    ] = "default",
    prune: Annotated[bool, typer.Option(help="Drop the trigrams seen once.")] = True,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file.")] = False,
) -> None:
    """Train a Kneser-Ney trigram, the baseline for a parser as a language model."""
    from incparse.trees.treebank import treebank_files

    if output == STANDARD_STREAM:
        raise InputError("A trigram cannot go to standard output. Name a file after -o.")
    context.with_resource(reserved_file(output, [*treebank_files(texts), *model_files(model)]))
    if output.exists() and not overwrite:
        raise InputError(f"{output} exists. Name another file, or add --overwrite.")
    parser = load_parser(model)
    from incparse.language.trigram import train_trigram
    from incparse.language.trigram_files import save_trigram
    from incparse.models.calibration import CALIBRATION_FILES, beside_trigram
    from incparse.models.kind import Ability
    from incparse.training.corpus import read_corpus

    parser.require(Ability.LEXICON)
    words, corpus = parser.network.words, read_corpus(texts)
    for malformed in corpus.malformed:
        say(f"Skipped {malformed}")
    replacing = output.is_file()
    save_trigram(output, train_trigram(corpus.sentences, words, prune), corpus.hashes)
    if replacing:
        for name in CALIBRATION_FILES:  # they were tuned for the old trigram
            beside_trigram(output, name).unlink(missing_ok=True)
    say(f"Wrote {output} from {sum(map(len, corpus.sentences)):,} tokens.")
