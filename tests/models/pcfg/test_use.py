"""`pcfg` and reranking, through the API and the commands."""

import json
import pickle
import shutil
import subprocess
import sys

import pytest

import incparse
from incparse.classroom.reranked_lists import compare_with_hindsight, difference
from incparse.evaluation.parseval import tally, total
from incparse.locations import home
from incparse.models.constraints import given_tags
from incparse.models.pcfg.parser import LONGEST
from incparse.text.tokenized import sentence_from_text, sentence_from_tokens
from incparse.trees.brackets import tree_from_string
from tests.models.test_shipped_models import AWKWARD

SAMPLES = home() / "assets" / "sentences"
BARKED = "(S (NP (DT The) (NN dog)) (VP (VBD barked)) (. .))"


@pytest.fixture
def text(tmp_path):
    file = tmp_path / "text.txt"
    file.write_text("The dog barked.\n")
    return file


def test_the_shipped_parser_gets_textbook_sentences_mostly_right(reranking, textbook):
    parses = reranking.k_best([sentence_from_tokens(tree.words()) for tree in textbook])
    assert total(tally(t, best.tree) for t, (best,) in zip(textbook, parses, strict=True)).f1 > 90


def test_a_pruned_list_is_distinct_ordered_and_scored_as_its_trees_are(pcfg):
    sentence = sentence_from_text("Time flies like an arrow, and fruit flies like a banana.")
    (parses,) = pcfg.k_best([sentence], 50, 50)
    scores = [parse.log_probability for parse in parses]
    assert len({parse.tree for parse in parses}) == 50
    assert scores == pytest.approx(sorted(scores, reverse=True))
    assert scores == pytest.approx([pcfg.network.log_probability(each.tree) for each in parses])


@pytest.mark.parametrize("typed", [*AWKWARD, "We ran and they hid; " * (LONGEST // 4)])
def test_any_sentence_gets_a_tree_of_its_words(reranking, typed):
    sentence = sentence_from_text(typed)
    assert reranking.k_best([sentence])[0][0].tree.words() == sentence.words


def test_given_tags_are_kept_and_given_phrases_refused(reranking):
    sentence, tags = sentence_from_text("The old man the boats"), ["DT", "JJ", "VBP", "DT", "NNS"]
    assert reranking.k_best([sentence], constraints={0: given_tags(tags)})[0][0].tree.tags() == tags
    with pytest.raises(incparse.InputError, match="cannot be given phrases"):
        reranking.k_best([sentence], constraints={0: incparse.Constraint(phrases=[(0, 2)])})


def test_a_constraint_for_a_sentence_that_is_not_there_is_refused(reranking):
    with pytest.raises(incparse.InputError, match="sentence 1, but no such sentence"):
        reranking.k_best([sentence_from_text("Dogs bark")], constraints={1: given_tags(["NNS"])})


def test_a_worker_gets_the_reranker_too(reranking, pcfg):
    copy = pickle.loads(pickle.dumps(reranking))
    assert copy.name == "pcfg+rerank" and copy.card["hash"] == reranking.card["hash"]
    assert reranking.card["hash"] != pcfg.card["hash"]


def test_parsing_with_pcfg_loads_no_network_library(text):
    script = (
        "import sys\nfrom incparse.cli.main import main\ntry: main()\n"
        "finally: print([name for name in ('torch', 'pandas', 'nltk') if name in sys.modules])"
    )
    arguments = [sys.executable, "-c", script, "parse", text, "--model", "pcfg", "--rerank"]
    assert subprocess.check_output(arguments, text=True).splitlines() == [BARKED, "[]"]


def test_parse_lists_and_draws_reranked_trees(command, text):
    lines = command("parse", text, "--rerank", "--kbest", 2).output.splitlines()
    assert [line.split("\t")[1] == BARKED for line in lines[:2]] == [True, False]
    assert ">barked<" in command("parse", text, "--model", "pcfg", "--format", "svg").output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["measure", "--model", "pcfg"], "no word-by-word steps"),
        (["parse", "--model", "pcfg", "--format", "json"], "no word-by-word steps"),
        (["parse", "--rerank", "--format", "svg", "--strip"], "no word-by-word steps"),
        (["parse", "--model", "paper", "--rerank"], "--kind reranker"),
    ],
)
def test_what_does_not_apply_says_why(command, text, arguments, cause):
    outcome = command(*arguments, text)
    assert outcome.status == 1 and cause in outcome.messages and not outcome.output


def test_evaluate_compares_a_model_with_its_reranked_self(command):
    gold = SAMPLES / "sample_news.mrg"
    options = ["--model", "pcfg", "--sample", 6, "--json"]
    plain = json.loads(command("evaluate", gold, *options).output)
    both = json.loads(command("evaluate", gold, *options, "--rerank", "--against", "pcfg").output)
    assert both["comparison"]["second_f1"] == pytest.approx(plain["f1"], abs=0.01)
    assert both["comparison"]["first_f1"] == pytest.approx(both["f1"], abs=0.01)
    assert both["f1"] > 70


def test_a_pcfg_is_trained_with_a_reranking_teacher(command, tmp_path, textbook):
    (tmp_path / "prose.txt").write_text("A heron waded. The otter watched the heron.\n")
    folder, teaching = tmp_path / "model", ["--teacher", "pcfg+rerank", "--self-train"]
    arguments = [
        SAMPLES / "textbook_dev.mrg",
        "--kind",
        "pcfg",
        "--set",
        "variance=1",
        "--jobs",
        1,
        "-o",
        folder,
    ]
    assert command("train", *arguments, *teaching, tmp_path / "prose.txt").status == 0
    parser = incparse.load(folder, rerank=True)
    assert parser.network.lexicon.counts["heron"] == {"NN": 2} and len(parser.reranker.weights) > 50
    parses = parser.k_best([sentence_from_tokens(tree.words()) for tree in textbook[::4]])
    assert total(tally(t, p.tree) for t, (p,) in zip(textbook[::4], parses, strict=True)).f1 > 90

    again = ["--kind", "reranker", "--start-from", folder, "-o", tmp_path / "other"]
    assert "was trained on" in command("train", SAMPLES / "textbook_dev.mrg", *again).messages


def test_a_single_tree_is_enough_for_a_pcfg(command, tmp_path, text):
    (tmp_path / "one.mrg").write_text(BARKED)
    command("train", tmp_path / "one.mrg", "--kind", "pcfg", "-o", tmp_path / "model")
    assert command("parse", text, "--model", tmp_path / "model").output.strip() == BARKED


def test_a_reranker_improves_a_model_that_had_none(command, tmp_path, paper, textbook):
    options = [
        "--start-from",
        "paper",
        "--jobs",
        1,
        "--set",
        "variance=1",
        "-o",
        tmp_path / "model",
    ]
    command("train", SAMPLES / "sample_fiction.mrg", "--kind", "reranker", *options)
    sentences = [sentence_from_tokens(tree.words()) for tree in textbook[::6]]
    before, after = (
        total(tally(t, p.tree) for t, (p,) in zip(textbook[::6], lists, strict=True)).f1
        for parser in (paper, incparse.load(tmp_path / "model", rerank=True))
        for lists in [parser.k_best(sentences, 50)]
    )
    assert after > before


@pytest.mark.parametrize(
    "name", ["counts.safetensors.xz", "vocabulary.json.xz", "reranker.json.xz"]
)
def test_a_damaged_file_is_named_as_such(pcfg, tmp_path, name):
    folder = shutil.copytree(pcfg.folder, tmp_path / "model")
    (folder / name).write_bytes((folder / name).read_bytes()[:-40])
    with pytest.raises(incparse.InputError, match="is damaged"):
        incparse.load(folder, rerank=True)


def test_the_view_tells_a_lost_reading_from_one_that_led_throughout():
    parser = incparse.load()
    easy = parser.read("The dog barked.")
    assert "does not help" in compare_with_hindsight(easy, parser.scorer, tree_from_string(BARKED))
    reduced = tree_from_string(
        "(S (NP (NP (DT The) (NN horse)) (VP (VBN raced) (PP (IN past) (NP (DT the) (NN barn))))) "
        "(VP (VBD fell)) (. .))"
    )
    greedy = parser.read("The horse raced past the barn fell.", beam=1)
    story = compare_with_hindsight(greedy, parser.scorer, reduced)
    assert story.startswith("They disagree") and "loses the hindsight reading at “raced”" in story
    proper = tree_from_string(BARKED.replace("NN", "NNP"))
    assert difference(proper, tree_from_string(BARKED)) == "same reading, with NNP “dog”"
