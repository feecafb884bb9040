import pytest

from incparse.evaluation.browsing import Filters, IndexedRun
from incparse.evaluation.cases import sample_run
from incparse.evaluation.explaining import explain, wrong_spans
from incparse.evaluation.pairing import with_parses
from incparse.evaluation.running import run_parser
from incparse.evaluation.tables import csv_from_table


@pytest.fixture(scope="module")
def indexed(paper):
    return IndexedRun(run_parser(paper, "paper", sample_run(), 3))


def count(indexed, places):
    return len(indexed.select(places, Filters()))


def test_the_sample_has_sound_trees_as_long_as_real_text():
    run = sample_run()
    assert (len({case.gold for case in run.cases}), run.malformed) == (100, [])
    assert sum(len(case.words) for case in run.cases) / 100 > 18  # masc/dev has 18.7


def test_each_total_lists_as_many_sentences_as_it_counts(indexed):
    totals = indexed.totals
    assert count(indexed, None) == totals["wrong_sentences"]
    for row in totals["causes"]:
        assert count(indexed, indexed.places_of("cause", row["cause"])) == row["sentences"]
        for blame in ("wrong_anchor", "wrong_path", "search_errors", "model_errors"):
            assert (
                count(indexed, indexed.places_of("cause detail", row["cause"], blame)) == row[blame]
            )
    for row in totals["mistakes"]:
        assert len(indexed.places_of("kind", row["kind"])) == row["mistakes"]


def test_a_bin_lists_the_words_that_its_row_counts_as_not_first(indexed):
    for row in indexed.totals["bins"]:
        words = indexed.misranked(row["smallest"], row["largest"])
        assert len(words) == round(row["count"] * (1 - row["first_position"] / 100))
        for place, word, number, rank, size in words.itertuples():
            case = indexed.run.cases[place]
            assert (case.words[number - 1], case.ranks[number - 1][:2]) == (word, (size, rank))


def test_a_tag_confusion_lists_as_many_words_as_it_counts(indexed):
    for (gold, proposed), words in indexed.confusions("tags").stack().dropna().items():
        assert len(indexed.mistagged(gold, proposed)) == words


def test_filters_combine_and_ignore_letter_case(indexed):
    found = indexed.select(None, Filters(8, 22, "NP", "THE", "news"))
    expected = [
        place
        for place, case in enumerate(indexed.run.cases)
        if case.genre == "news" and 8 <= len(case.words) <= 22
        if "the" in map(str.lower, case.words)
        for missing, extra in [wrong_spans(case, case.parse_tree, case.mistakes)]
        if any(span.label == "NP" for span in missing + extra)
    ]
    assert list(found.index) == expected != []


def test_every_wrong_sentence_is_explained_by_its_word(indexed):
    for case in indexed.run.cases:
        if case.cause:
            word = [*case.words, "the end"][case.first_error.diverged]
            assert word in explain(case)


def test_the_confusion_table_has_gold_labels_down_the_side(gold_run):
    gold = gold_run("(ADJP (RB so) (JJ fast))")
    indexed = IndexedRun(with_parses(gold, "peer", b"(ADVP (RB so) (RB fast))"))
    assert indexed.confusions("phrases").to_dict("index") == {"ADJP": {"ADVP": 1}}
    assert indexed.confusions("tags").to_dict("index") == {"JJ": {"RB": 1}}


def test_an_exported_sentence_is_not_a_formula(gold_run):
    run = with_parses(gold_run("(NP (SYM =A1) (CD 2))"), "peer", b"(QP (SYM =A1) (CD 2))")
    assert csv_from_table(IndexedRun(run).table).splitlines()[1].startswith("'=A1 2,2,")
