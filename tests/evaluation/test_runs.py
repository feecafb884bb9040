import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import bootstrap

from incparse.errors import InputError
from incparse.evaluation.cases import sampled
from incparse.evaluation.comparison import compare
from incparse.evaluation.pairing import with_parses
from incparse.evaluation.records import (
    fresh_and_stale,
    genre_table,
    markdown_from_table,
    read_records,
    record_from_run,
    records_folder,
    write_record,
)
from incparse.evaluation.report import report
from incparse.evaluation.running import run_parser
from incparse.evaluation.saving import json_from_run, run_from_json
from incparse.inputs import archives
from incparse.trees.treebank import treebank_from_contents

RAIN = "(S (NP (NN rain)) (VP (VBD fell)))"
FLAT_RAIN = "(S (NN rain) (VBD fell))"
SNOW = "(S (NP (NN snow)) (VP (VBD melted) (ADVP (RB fast))))"


@pytest.fixture
def run(counting, gold_run):
    return run_parser(counting([RAIN, SNOW]), "toy", gold_run(RAIN, SNOW, FLAT_RAIN), 5)


def test_a_parser_without_steps_is_scored_without_ranks(gold_run, run):
    class Chart:
        incremental = False

        def __init__(self):
            self.card = {"hash": "abc"}

        def beam_used(self, beam):
            return beam

        def k_best(self, sentences, beam, count, constraints):
            return [[type("Parse", (), {"tree": FLAT_RAIN})] for _ in sentences]

    totals = report(run_parser(Chart(), "chart", gold_run(RAIN), 5))
    assert (totals["f1"], totals["first_position"], totals["bins"]) == (50, None, [])
    assert totals.keys() == report(run).keys()


def test_words_that_carry_numbers_are_not_given_to_a_model(counting, gold_run):
    gold = gold_run("(S (NP (NN rain/1.1)) (VP (VBD fell/1.2.word)))")
    with pytest.raises(InputError, match=r"“rain/1\.1” for “rain”"):
        run_parser(counting([RAIN]), "toy", gold, 5)


def test_a_saved_run_reopens_with_the_same_report(run):
    assert report(run_from_json("run.json", json_from_run(run).encode())) == report(run)


@pytest.mark.parametrize(
    "change",
    [{"gold": "(S"}, {"parse": SNOW}, {"ranks": [[1]]}, {"first_error": ["pruned", 9, 1, 9, 0, 0]}],
)
def test_a_damaged_run_is_refused(run, change):
    saved = json.loads(json_from_run(run))
    saved["cases"][0] |= change
    with pytest.raises(InputError, match=r"run\.json is not a saved run"):
        run_from_json("run.json", json.dumps(saved).encode())


def test_a_sample_is_evenly_spaced_and_says_so(gold_run):
    sample = sampled(gold_run(*[RAIN] * 12), 4)
    assert ([case.line for case in sample.cases], sample.sampled_from) == ([1, 4, 7, 10], 12)


def test_the_interval_is_that_of_scipys_paired_bootstrap(gold_run):
    gold = gold_run(*[RAIN] * 200)
    flat = [np.arange(200) % 5 == 0, np.arange(200) % 10 < 3]
    runs = [
        with_parses(gold, "peer", "\n".join(np.where(each, FLAT_RAIN, RAIN)).encode())
        for each in flat
    ]

    def difference(one, other):
        first, second = (
            200 * (3 - 2 * each.mean()) / (6 - 2 * each.mean()) for each in (one, other)
        )
        return first - second

    expected = bootstrap(
        flat, difference, paired=True, method="percentile", n_resamples=2000, rng=1
    )
    found = compare(*runs)
    assert found["difference"] == pytest.approx(difference(*flat))
    assert (found["low"], found["high"]) == pytest.approx(expected.confidence_interval, abs=0.4)
    assert (found["first_wins"], found["second_wins"]) == (40, 20)


def test_runs_on_different_sentences_are_not_compared(run):
    with pytest.raises(InputError, match="same gold trees"):
        compare(run, sampled(run, 2))


def test_a_record_gives_the_runs_scores_and_holds_no_word(run, tmp_path):
    write_record(record_from_run("toy, before", "masc", run), tmp_path)
    write_record(record_from_run("toy", "craft", replace(run, sampled_from=30)), tmp_path)
    records = read_records(tmp_path)
    assert "rain" not in repr(records)
    assert records[0].rank_counts()["count"].sum() == 6
    f1 = f"{report(run)['f1']:.1f}"
    assert markdown_from_table(genre_table(records)).splitlines() == [
        "| Text | Sentences | toy | toy, before |",
        "| --- | ---: | ---: | ---: |",
        f"| MASC | 3 |  | {f1} |",
        f"| MASC: news | 3 |  | {f1} |",
        f"| CRAFT | 3 of 30 | {f1} |  |",
    ]


def test_the_shipped_records_are_small_and_belong_to_the_shipped_models():
    assert sum(file.stat().st_size for file in records_folder().iterdir()) < 2_000_000
    _, stale = fresh_and_stale(read_records(records_folder()))
    assert not [(each.model, each.corpus) for each in stale], "rebuild them with `incparse records`"


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def test_a_zip_reads_like_its_folder():
    members = {"b/2.MRG": SNOW, "a/1.mrg": RAIN, "README": "(see it)", "__MACOSX/._1.mrg": b"\xff"}
    for hidden in ("a/.ipynb_checkpoints/1.mrg", ".old\\1.mrg", "__MACOSX/a/1.mrg"):
        members[hidden] = FLAT_RAIN
    entries = treebank_from_contents([("trees.ZIP", zipped(members))]).entries
    assert [(each.file, str(each.tree)) for each in entries] == [
        ("trees.ZIP/a/1.mrg", RAIN),
        ("trees.ZIP/b/2.MRG", SNOW),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped({"1.mrg": RAIN})[:-30], "is not a zip, or is damaged"),
        (zipped({"notes.txt": RAIN}), "holds no treebank file"),
        (zipped({"1.mrg": RAIN[:-3]}), "trees.zip/1.mrg stops in the middle"),
        (zipped({"1.mrg": " " * 1_000_001}), "unpacks to over 1 MB"),
    ],
    ids=["cut short", "no trees", "tree cut short", "too large"],
)
def test_a_bad_zip_is_refused_with_the_cause(content, message, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_MB", 1)
    with pytest.raises(InputError, match=message):
        treebank_from_contents([("trees.zip", content)])
