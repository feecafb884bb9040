import csv
import io
import json

import openpyxl
import pandas as pd
import pytest
import typer
from typer.testing import CliRunner

from incparse.cli import measure, suite
from incparse.errors import InputError
from incparse.measures.frame import measure_frame
from incparse.measures.rows import measure_batch

STIMULI = "item,condition,sentence\n01,+wh,dogs chased cats\n02,=1+1,\n03,b,cats|chased dogs\n"


@pytest.fixture
def run(toy, monkeypatch, tmp_path):
    def invoke(module, *arguments, stdin=None):
        monkeypatch.setattr(module, "load_parser", lambda *_: toy)
        monkeypatch.chdir(tmp_path)
        program = typer.Typer()
        program.command()(getattr(module, module.__name__.rpartition(".")[2]))
        return CliRunner().invoke(program, arguments, input=stdin, catch_exceptions=False)

    return invoke


def test_a_word_is_one_row_that_sums_its_tokens(toy):
    words, tokens = (measure_frame(toy, "dogs can't, cats", by=by) for by in ("word", "token"))
    assert list(words.word) == ["dogs", "can't,", "cats"]
    assert list(tokens.word_index) == [1, 2, 2, 2, 3]
    sums = tokens.groupby("word_index").surprisal.sum()
    assert list(words.surprisal) == pytest.approx(list(sums), abs=1e-5)
    parts = words.syntactic_surprisal + words.lexical_surprisal
    assert list(parts) == pytest.approx(list(words.surprisal), abs=1e-9)
    assert list(words.end_surprisal.notna()) == [False, False, True]
    assert list(words.length) == [4, 6, 4]


def test_a_region_sums_its_words_and_an_empty_one_is_missing(toy):
    words = measure_frame(toy, "dogs chased||cats")
    regions = measure_frame(toy, "dogs chased||cats", by="region")
    assert (list(words.region), list(regions.word)) == ([1, 1, 3], ["dogs chased", "", "cats"])
    assert regions.surprisal[0] == pytest.approx(words.surprisal[:2].sum(), abs=1e-5)
    assert pd.isna(regions.surprisal[1])
    assert list(regions.status) == ["ok", "not measured: empty", "ok"]


def test_frequency_ignores_case_and_punctuation(toy):
    the, shouted, rare, dash = measure_frame(toy, "the “THE,” xqzzy --").log_frequency
    assert the == shouted > 7
    assert (rare, pd.isna(dash)) == (1, True)


def test_what_a_model_cannot_give_is_missing_with_a_status(toy_without_words):
    frame = measure_frame(toy_without_words, "dogs chased cats")
    assert frame[["surprisal", "reanalysis_kl", "next_tag_entropy"]].isna().all(axis=None)
    assert frame.attachment_cost.notna().all()
    assert frame.status.str.startswith("no surprisal").all()


def test_a_sentence_that_cannot_end_is_flagged(toy):
    [row] = measure_frame(toy, "dogs").itertuples()
    assert (pd.isna(row.end_surprisal), row.status) == (True, "fallback: no path ends the sentence")


def test_spillover_crosses_sentences_only_in_running_text(toy):
    apart = measure_frame(toy, ["dogs chased.", "cats chased."], spillover=2)
    running = measure_frame(toy, "dogs chased. cats chased.", spillover=2, running_text=True)
    assert apart.surprisal_prev1.equals(apart.groupby("sentence_id").surprisal.shift(1))
    assert running.surprisal_prev2.equals(running.surprisal.shift(2))


def test_her_own_columns_keep_their_names_and_can_spill_over(toy):
    stimuli = pd.DataFrame({"word": ["dogs", "chased"], "surprisal": ["1.50", "x"], "rt": [3, 4]})
    frame = measure_frame(toy, stimuli, spillover=1, spillover_columns="rt")
    assert (list(frame.surprisal), frame.rt_prev1[1]) == (["1.50", "x"], "3")
    assert frame.incparse_surprisal.equals(measure_frame(toy, "dogs chased").surprisal)


def test_rows_in_any_order_come_back_in_that_order_with_the_same_values(toy):
    words = ["dogs", "chased", "cats", "cats", "chased", "dogs"]
    ordered = pd.DataFrame({"item": [1, 1, 1, 2, 2, 2], "zone": [1, 2, 3] * 2, "word": words})
    order = [4, 0, 5, 2, 3, 1]
    expected = measure_frame(toy, ordered, spillover=1).iloc[order].reset_index(drop=True)
    pd.testing.assert_frame_equal(measure_frame(toy, ordered.iloc[order], spillover=1), expected)


def test_a_word_with_no_row_is_read_and_spills_over_but_is_not_written(toy):
    rows = pd.DataFrame({"text": "dogs chased cats", "zone": [2, 3], "word": ["chased", "cats"]})
    found, whole = (measure_frame(toy, each, spillover=1) for each in (rows, "dogs chased cats"))
    columns = ["word_index", "surprisal", "surprisal_prev1"]
    assert found[columns].to_numpy().tolist() == whole[columns][1:].to_numpy().tolist()


@pytest.mark.parametrize(
    ("text", "cause"), [("dogs <i>chased</i> cats", "mark-up"), ("Hunde jagen cats", "2 of the 3")]
)
def test_a_doubtful_sentence_is_measured_and_is_never_ok(toy, text, cause):
    frame = measure_frame(toy, text)
    assert frame.surprisal.notna().any()
    assert not (frame.status == "ok").any()
    assert frame.status.str.match(f"check: .*{cause}").any()


def test_a_wide_table_is_cut_into_more_batches_and_its_cells_reach_no_worker(toy, monkeypatch):
    batches = []

    def recorded(parser, request, batch):
        batches.append(batch)
        return measure_batch(parser, request, batch)

    monkeypatch.setattr("incparse.measures.table.measure_batch", recorded)
    monkeypatch.setattr("incparse.measures.table.TREES_AT_ONCE", 200)
    narrow = pd.DataFrame({"sentence": ["dogs chased"] * 8})
    measure_frame(toy, narrow, beam=1)
    measure_frame(toy, narrow.join(pd.DataFrame("mine", range(8), range(999))), beam=1)
    assert [len(batch) for batch in batches] == [8, 4, 4]
    assert "mine" not in repr(batches)


def test_a_column_named_twice_spills_over_once_and_shifts_no_other(toy):
    frame = measure_frame(toy, "dogs chased", spillover=1, spillover_columns=["length", "length"])
    assert (frame.length_prev1[1], frame.model_hash[1]) == (4, "abc")


def test_naming_a_column_to_spill_over_asks_for_one_word_back(toy):
    frame = measure_frame(toy, "dogs chased", spillover_columns="length")
    assert [name for name in frame if "_prev" in name] == ["length_prev1"]


def test_the_check_flags_the_words_that_move_at_a_wider_beam(toy):
    text = "cats chased dogs chased cats"
    checked, wide = (
        measure_frame(toy, text, beam=1, check_beam=50),
        measure_frame(toy, text, beam=50),
    )
    assert checked.surprisal_wide.equals(wide.surprisal)
    moves = ~((checked.surprisal - wide.surprisal).abs() <= 0.5)
    assert list(checked.beam_sensitive) == list(moves)
    assert 0 < moves.sum() < 5


def test_the_command_reports_a_bad_row_and_measures_the_rest(run):
    result = run(measure, stdin=STIMULI)
    rows = list(csv.DictReader(io.StringIO(result.stdout)))
    assert [(row["sentence_id"], row["item"], row["word"]) for row in rows[2:5]] == [
        ("1", "01", "cats"),
        ("2", "02", ""),
        ("3", "03", "cats"),
    ]
    assert [row["surprisal"] == "NA" for row in rows] == [False] * 3 + [True] + [False] * 3
    assert [rows[0]["condition"], rows[3]["condition"]] == ["+wh", "'=1+1"]
    assert (rows[0]["model_hash"], rows[0]["beam"].isdigit()) == ("abc", True)
    assert (result.exit_code, "line 3: there is no sentence" in result.stderr) == (1, True)
    assert run(measure, stdin=STIMULI).stdout == result.stdout


def test_a_workbook_keeps_text_as_text(run, tmp_path):
    run(measure, "-o", "out.xlsx", stdin=STIMULI)
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    cells = {cell.value: cell.data_type for row in sheet for cell in row}
    assert (cells["01"], cells["=1+1"]) == ("s", "s")


def test_the_stimuli_are_never_overwritten(run, tmp_path):
    (tmp_path / "items.csv").write_text(STIMULI)
    with pytest.raises(InputError, match="would replace"):
        run(measure, "items.csv", "-o", "./items.csv")
    assert (tmp_path / "items.csv").read_text() == STIMULI


def suite_of(pairs, *formulas):
    def condition(name, text):
        parts = enumerate(text.split("|"), 1)
        regions = [{"region_number": number, "content": content} for number, content in parts]
        return {"condition_name": name, "regions": regions}

    items = [{"conditions": [condition("a", one), condition("b", two)]} for one, two in pairs]
    return json.dumps({"meta": {"name": "toy"}, "predictions": formulas, "items": items})


def test_a_suite_scores_the_share_of_items_whose_prediction_holds(run, toy):
    texts = ["dogs|chased cats", "cats|chased dogs", "dogs cats|chased"]
    cost = {text: measure_frame(toy, text, by="region").surprisal[1] for text in texts}
    low, middle, high = sorted(texts, key=cost.get)
    content = suite_of(
        [(high, low), (middle, low), (middle, high)], "(2;%a%) > (2;%b%)", "(2;%a%) = (2;%b%)"
    )
    report = json.loads(run(suite, "-", "--json", stdin=content).stdout)
    assert (report["mean"], report["suites"]) == (2 / 3, {"toy": 2 / 3})
    assert report["predictions"] == {"toy": [2 / 3, 0]}


@pytest.mark.parametrize(("formula", "cause"), [("(9;%a%)>0", "region 9"), ("(1;%c%)>0", "'c'")])
def test_a_prediction_about_nothing_is_refused(run, formula, cause):
    with pytest.raises(InputError, match=cause):
        run(suite, "-", stdin=suite_of([("dogs", "cats")], formula))


def test_an_accent_adds_no_length_however_it_was_typed(toy):
    assert list(measure_frame(toy, "caf\u00e9 cafe\u0301").length) == [4, 4]
