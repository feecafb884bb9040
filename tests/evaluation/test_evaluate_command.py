import json
import random
import sys

import pytest

from incparse.locations import home

SAMPLE = home() / "tests" / "sentences" / "short_conversation.mrg"


@pytest.fixture
def incparse(command):
    def succeed(*arguments):
        status, output, messages = command(*arguments)
        assert status == 0, messages
        return output

    return succeed


@pytest.fixture
def evaluate(incparse):
    return lambda *arguments: json.loads(incparse("evaluate", *arguments, "--json"))


def test_a_models_saved_run_and_its_parses_give_the_same_scores(evaluate, tmp_path):
    run = tmp_path / "run.json"
    first = evaluate(SAMPLE, "--model", "paper", "--beam", 5, "--save", run)
    assert (first["sentences"], len(first["bins"]), first["parsed"]) == (25, 18, 100)
    assert evaluate(run) == first

    parses = tmp_path / "parses.txt"
    parses.write_text("\n".join(case["parse"] for case in json.loads(run.read_text())["cases"]))
    second = evaluate(SAMPLE, "--parses", parses, "--against", run)
    for key in ("precision", "recall", "f1", "crossing", "mistakes"):
        assert second[key] == first[key]
    assert (second["comparison"]["low"], second["comparison"]["high"]) == (0, 0)


def test_gold_tags_are_kept_and_two_beams_are_compared(incparse):
    text = incparse(
        "evaluate", SAMPLE, "--model=paper", "--gold-tags", "--beam=5", "--against-beam=1"
    )
    assert "tags 100.00%" in text
    assert "First: paper, beam 5, gold tags. Second: paper, beam 1, gold tags." in text
    assert "Ties count against the right candidate" in " ".join(text.split())


def test_saving_cannot_overwrite_a_treebank(command, tmp_path):
    gold = tmp_path / "gold.mrg"
    gold.write_bytes(SAMPLE.read_bytes())
    status, _, messages = command("evaluate", gold, "--parses", gold, "--save", gold)
    assert (status, gold.read_bytes()) == (1, SAMPLE.read_bytes())
    assert "ending in .json" in messages


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_run_is_saved_though_a_file_is_named_in_latin_1(evaluate, tmp_path):
    gold, run = tmp_path / "caf\udce9.mrg", tmp_path / "run.json"
    gold.write_bytes(SAMPLE.read_bytes())
    assert evaluate(gold, "--parses", SAMPLE, "--save", run) == evaluate(run)


@pytest.fixture
def saved(incparse, tmp_path):
    """A run of four of the sample's sentences, with gold tags."""
    run = tmp_path / "run.json"
    incparse("evaluate", SAMPLE, "--model=paper", "--gold-tags", "--sample=4", "--save", run)
    return run


def test_a_saved_run_is_not_replaced_by_a_sample_of_itself(command, evaluate, saved):
    assert "would replace" in command("evaluate", saved, "--sample=2", "--save", saved).messages
    assert evaluate(saved)["sentences"] == 4
    assert evaluate(saved, "--sample=2")["sampled_from"] == 25


def test_a_saved_run_is_not_passed_off_as_another_models(command, saved):
    assert "--against pcfg" in command("evaluate", saved, "--model=pcfg").messages
    assert command("evaluate", saved, "--model=paper").status == 0


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("RUN --beam=3", "--against-beam 3"),
        ("RUN --beam=3 --against-beam=2", "--beam"),
        ("RUN --model=default", "--against default"),
        ("RUN --against RUN --against-beam=2", "--against-beam"),
        ("RUN --against RUN --gold-tags", "--gold-tags"),
        ("RUN GOLD", "named alone"),
        ("GOLD --parses GOLD --model=pcfg", "--model"),
        ("GOLD --parses GOLD --beam=50", "--beam"),
        ("GOLD --parses GOLD --rerank", "--rerank"),
        ("GOLD --sample=4 --against RUN --save RUN", "would replace"),
    ],
)
def test_an_option_that_cannot_be_obeyed_is_refused(command, saved, arguments, named):
    before, files = saved.read_bytes(), {"RUN": saved, "GOLD": SAMPLE}
    status, output, messages = command("evaluate", *(files.get(it, it) for it in arguments.split()))
    assert (status, output, saved.read_bytes()) == (1, "", before)
    assert named in messages


def test_an_option_that_changes_no_score_is_only_remarked_on(command):
    status, _, messages = command("evaluate", SAMPLE, "--parses", SAMPLE, "--jobs=2", "--bins=3")
    assert status == 0
    assert "--jobs has no effect" in messages
    assert "--bins has no effect" in messages


def test_the_second_parsers_failures_are_reported(incparse, evaluate, tmp_path):
    gold, second = tmp_path / "gold.mrg", tmp_path / "second.mrg"
    gold.write_text("(NP (NN rain))\n(NP (NN snow))\n")
    second.write_text("(NP (NN rain))\n(())\n")
    arguments = [gold, "--parses", gold, "--against", second]
    assert "second.mrg failed on 1 of 2 sentences" in incparse("evaluate", *arguments)
    assert [each["line"] for each in evaluate(*arguments)["comparison"]["second_failures"]] == [2]


def test_a_saved_run_keeps_its_gold_tags_at_another_beam(evaluate, saved):
    assert evaluate(saved, "--against-beam=1")["comparison"]["second"] == "paper, beam 1, gold tags"


def test_a_run_on_other_trees_is_refused_before_any_parsing(command, saved, monkeypatch):
    monkeypatch.delattr("incparse.evaluation.running.run_parser")
    outcome = command("evaluate", SAMPLE, "--model=paper", "--against", saved)
    assert "not on the same gold trees" in outcome.messages


def test_records_are_built_for_one_model_and_corpus_and_printed_as_markdown(
    incparse, evaluate, tmp_path
):
    where = ["--corpus", "naturalstories", "--natural-stories", SAMPLE, "-o", tmp_path]
    incparse("records", "--model", "paper", "--name", "before", "--sample", 5, "--beam", 3, *where)
    f1 = evaluate(SAMPLE, "--model", "paper", "--sample", 5, "--beam", 3)["f1"]
    table = incparse("records", "--markdown", "-o", tmp_path)
    assert table.splitlines()[-1] == f"| Natural Stories | 5 of 25 | {f1:.1f} |"


def test_the_record_of_a_reranked_model_does_not_replace_the_models_own(command, tmp_path):
    where = ["--corpus", "naturalstories", "--natural-stories", SAMPLE, "-o", tmp_path]
    reranked = ["records", "--model=default+rerank", "--sample=1", *where]
    assert "shipped model's name" in command(*reranked, "--name=default").messages
    assert command(*reranked).status == 0
    assert [file.name for file in tmp_path.iterdir()] == ["default-rerank.naturalstories.json.gz"]


def italian_trees(count, seed):
    """Other labels and tags, adjectives after nouns, and subjects that may be left out."""
    pick = random.Random(seed).choice

    def noun_phrase():
        adjective = pick(["", f" (AGG {pick(['grande', 'felice', 'verde'])})"])
        return f"(SN (ART la) (NOME {pick(['città', 'gatta', 'nonna', 'barca'])}){adjective})"

    for _ in range(count):
        verb = f"(VERBO {pick(['vede', 'cercò', 'ama'])})"
        place = pick(["", f" (SP (PREP con) {noun_phrase()})"])
        yield f"(FRASE {pick(['', noun_phrase()])} (SV {verb} {noun_phrase()}{place}) (PUNTO .))"


SMALL = [f"--set={part}_width=16" for part in ("form", "clue", "lstm", "subtree", "node", "path")]


@pytest.mark.parametrize(("kind", "settings"), [("paper", []), ("default", [*SMALL, "--epochs=3"])])
def test_a_treebank_in_another_language_trains_and_evaluates(
    incparse, evaluate, tmp_path, kind, settings
):
    train, test, model = tmp_path / "train.mrg", tmp_path / "test.mrg", tmp_path / "italiano"
    train.write_text("\n".join(italian_trees(200, seed=1)), encoding="utf-8")
    test.write_text("\n".join(italian_trees(20, seed=2)), encoding="utf-8")
    incparse("train", train, "--kind", kind, "-o", model, "--jobs", 1, *settings)
    totals = evaluate(test, "--model", model, "--beam", 10)
    assert totals["f1"] > 95
    assert totals["tagging"] > 95
