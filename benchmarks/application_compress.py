"""Token F1 against Google's sentence compressions, at the length of each. Nothing is tuned.

See applications.py.
"""

from collections import Counter
from pathlib import Path

from application_trials import Trial, ratio, report, systems
from disfluent_data import json_lines

from incparse.applications.channels.sources import BEAM
from incparse.applications.compress import compress_parsed
from incparse.applications.extract import best_trees
from incparse.parser import Parser
from incparse.text.tokenized import sentence_from_text
from incparse.text.tokens import plain_form, tokenize


def is_word(text: str) -> bool:
    return any(map(str.isalnum, text))


def words_in(text: str) -> list[str]:
    return list(filter(is_word, text.split()))


def tally(_: str, gold: str, output: str) -> tuple[float, int]:
    """Of one sentence, without punctuation or capitals."""
    wanted, found = (
        Counter(
            plain_form(it.text).lower().rstrip(".") for it in tokenize(text) if is_word(it.text)
        )
        for text in (gold, output)
    )
    return 2 * (wanted & found).total() / (wanted.total() + found.total()), 1


def trial(data: Path, split: str = "test") -> Trial:
    rows = json_lines(data / "compression" / f"{split}.jsonl.gz")
    inputs, answers = ([row[key] for row in rows] for key in ("sentence", "compression"))
    return Trial("Google compressions", inputs, answers, tally, [ratio("token F1", "higher")], 4)


def run(parser: Parser, data: Path) -> None:
    """All systems choose among the same candidates, from the parser's trees."""
    test, kind = trial(data), parser.card["kind"]
    read = test.for_system(kind)
    sentences = [sentence_from_text(text) for text in read.inputs]
    trees = best_trees(parser, sentences, BEAM)
    lengths = [len(words_in(answer)) for answer in read.answers]
    tallies = {}
    for name, model in systems(parser).items():
        outputs = [each.text for each in compress_parsed(sentences, trees, lengths, model)]
        tallies[name] = read.tallies(outputs)
        report("compress", name, test, tallies[name])
        exact = sum(len(words_in(it)) == size for it, size in zip(outputs, lengths, strict=True))
        print(f"{name}: {exact} of {len(outputs)} have exactly the length asked for")
    if kind == "default":
        gains = 100 * (tallies[kind] - tallies["trigram"])[:, 0]
        margin = 1.96 * gains.std() / len(gains) ** 0.5
        print(f"Ahead of the trigram by {gains.mean():.2f} ± {margin:.2f} (95%, paired)")
        pairs = zip(test.inputs, lengths, strict=True)
        firsts = [" ".join(words_in(text)[:length]) for text, length in pairs]
        report("compress", "first words", test, test.tallies(firsts))
