"""The trigram is Kneser-Ney's, sums to one over strings, and survives pruning and its file."""

import math
from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import incparse
from incparse.errors import InputError
from incparse.language.interpolation import Interpolation, extended
from incparse.language.kneser_ney import count_tables, probabilities, table_from_arrays
from incparse.language.model import END, log_probabilities
from incparse.language.trigram import train_trigram
from incparse.language.trigram_files import load_trigram, save_trigram, shipped_trigram
from incparse.locations import home
from incparse.models.mixing import best_weight

SYMBOLS = 5
texts = st.lists(st.integers(0, SYMBOLS - 1), min_size=3, max_size=80).map(np.array)
EVERY_TRIGRAM = np.array(list(product(range(SYMBOLS), repeat=3))).T
SENTENCES = [text.split() for text in ("The dog barked .", "NASA 's iPod zorbled", "dog", "? ?")]


def contexts_of(first, second):
    return [first * SYMBOLS + second, second, 0 * second]


def tables_of(text, least=None):
    return count_tables(contexts_of(text[:-2], text[1:-1]), text[2:], SYMBOLS, least)


def every_probability(tables):
    return probabilities(tables, contexts_of(*EVERY_TRIGRAM[:2]), EVERY_TRIGRAM[2])


def by_definition(counts, discounts, gram):
    if not gram:
        return 1 / SYMBOLS
    shorter = by_definition(Counter(seen[1:] for seen in counts), discounts[1:], gram[1:])
    followers = {seen: count for seen, count in counts.items() if seen[:-1] == gram[:-1]}
    if not followers:
        return shorter
    taken = {seen: discounts[0][min(count, 3) - 1] for seen, count in followers.items()}
    own = followers.get(gram, 0) - taken.get(gram, 0)
    return (own + sum(taken.values()) * shorter) / sum(followers.values())


@given(texts)
def test_the_tables_give_the_textbook_formula(text):
    tables = tables_of(text)
    counts = Counter(zip(text, text[1:], text[2:], strict=False))
    discounts = [table.discounts for table in tables]
    expected = [by_definition(counts, discounts, tuple(gram)) for gram in EVERY_TRIGRAM.T]
    assert every_probability(tables) == pytest.approx(expected)


@given(texts, st.tuples(*[st.integers(1, 4)] * 3))
def test_pruned_and_stored_tables_sum_to_one(text, least):
    tables = tables_of(text, least)
    restored = [table_from_arrays(SYMBOLS, table.as_arrays()) for table in tables]
    assert every_probability(restored) == pytest.approx(every_probability(tables))
    assert every_probability(restored).reshape(-1, SYMBOLS).sum(axis=1) == pytest.approx(1)


@pytest.fixture(scope="module")
def words():
    return incparse.load().network.words


@pytest.mark.parametrize("form", ["a", "us", "nasa", "3m", "zorb", "?"])
def test_a_forms_casings_share_out_its_probability(form):
    trigram = shipped_trigram()
    casings = sorted({"".join(each) for each in product(*((it, it.upper()) for it in form))})
    (prefix,) = trigram.extend([trigram.start()], ["The"])
    cased = extended(trigram, [prefix] * len(casings), casings)[1]
    assert np.exp(cased).sum() == pytest.approx(
        np.exp(extended(trigram.uncased(), [prefix], [form])[1][0])
    )


def test_known_and_spelled_forms_sum_to_one(words):
    trigram = shipped_trigram().uncased()
    assert trigram.forms == words.forms
    known = trigram.forms[1:]
    (prefix,) = trigram.extend([trigram.start()], ["the"])
    next_known = np.exp(extended(trigram, [prefix] * len(known), known)[1]).sum()
    spelling = trigram.spelling
    unknown = extended(trigram, [prefix], ["zorb"])[1] - spelling.log_probabilities(["zorb"])
    assert next_known + np.exp(unknown[0]) == pytest.approx(1, abs=1e-4)
    on_unknown_strings = 1 - words.spelled_known.numpy()
    assert np.exp(spelling.log_weights) @ on_unknown_strings == pytest.approx(1, abs=1e-4)


def test_the_shipped_trigram_is_small_and_knows_word_order_and_capitals():
    assert (home() / "assets" / "trigram.safetensors.xz").stat().st_size < 3_000_000
    versions = ("He went to London .", "He went to london .", "He to went London .")
    right, *wrong = log_probabilities(shipped_trigram(), [each.split() for each in versions])
    assert right > max(wrong)


def test_a_saved_trigram_gives_the_same_probabilities(words, textbook, tmp_path):
    trigram = train_trigram([tree.words() for tree in textbook], words)
    save_trigram(tmp_path / "small.xz", trigram, {})
    expected = log_probabilities(trigram, SENTENCES)
    assert log_probabilities(load_trigram(tmp_path / "small.xz"), SENTENCES) == pytest.approx(
        expected
    )
    assert np.isfinite(expected).all()


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "broken.xz").write_bytes(b"no trigram")
    with pytest.raises(InputError, match=r"broken\.xz"):
        load_trigram(tmp_path / "broken.xz")


def test_the_command_learns_from_trees_and_running_text(command, tmp_path):
    (tmp_path / "one.mrg").write_text("(S (NP (NNS Dogs)) (VP (VBP bark)) (. .))")
    (tmp_path / "two.txt").write_text("Cats purr. Cats sleep.")
    files = tmp_path / "one.mrg", tmp_path / "two.txt"
    status, _, messages = command("trigram", *files, "-o", tmp_path / "out.xz")
    assert status == 0
    assert "9 tokens" in messages
    seen, unseen = log_probabilities(
        load_trigram(tmp_path / "out.xz"), [["Cats", "sleep", "."], ["Sleep", "cats", "."]]
    )
    assert seen > unseen
    assert command("trigram", *files, "-o", tmp_path / "out.xz")[0] != 0


def test_an_interpolation_mixes_each_word(words, textbook):
    models = shipped_trigram(), train_trigram([tree.words() for tree in textbook], words)
    prefixes, expected = [model.start() for model in models], 0
    for token in (*SENTENCES[0], END):
        steps = [extended(it, [at], [token]) for it, at in zip(models, prefixes, strict=True)]
        prefixes = [longer[0] for longer, _ in steps]
        expected += math.log(0.3 * math.exp(steps[0][1][0]) + 0.7 * math.exp(steps[1][1][0]))
    assert log_probabilities(Interpolation(*models, 0.3), SENTENCES)[0] == pytest.approx(expected)


def test_the_best_weight_is_each_models_share_of_the_tokens_that_only_it_predicts():
    first = np.array([0, 0, 0, -np.inf])
    assert best_weight(first, np.array([-np.inf, -np.inf, -np.inf, 0])) == 0.75
