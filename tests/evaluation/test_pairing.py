import pytest
from hypothesis import given
from hypothesis import strategies as st

from incparse.errors import InputError
from incparse.evaluation.comparison import compare
from incparse.evaluation.pairing import with_parses
from incparse.evaluation.report import report
from incparse.evaluation.saving import json_from_run, run_from_json

RAIN = "(S (NP (NN rain)) (VP (VBD fell)))"
FLAT_RAIN = "(S (NN rain) (VBD fell))"
SNOW = "(S (NP (NN snow)) (VP (VBD melted) (ADVP (RB fast))))"
HAIL = "(NP (NN hail))"
MALFORMED = "(S (NP (NNP New York)) (VP (VBD slept)))"
MARK_UP = "( (CODE <TURN>))"
FAILURES = ["", "(())", "()", "(ROOT)", "(TOP )", "null", "SENTENCE_SKIPPED_OR_UNPARSABLE"]


def parses(gold, *lines):
    return with_parses(gold, "peer.mrg", "\n".join(lines).encode())


@given(
    st.lists(st.sampled_from([RAIN, FLAT_RAIN, *FAILURES]), min_size=1, max_size=8),
    st.sampled_from(["\n", "\r\n"]),
    st.integers(1, 3),
)
def test_each_line_goes_to_its_own_sentence(gold_run, lines, newline, final_newlines):
    content = (newline.join(lines) + newline * final_newlines).encode()
    cases = with_parses(gold_run(*[RAIN] * len(lines)), "peer.mrg", content).cases
    assert [case.parse for case in cases] == [line * (line not in FAILURES) for line in lines]


@pytest.mark.parametrize("failed", FAILURES)
def test_a_failed_parse_is_listed_and_misses_all_its_brackets(gold_run, failed):
    totals = report(parses(gold_run(SNOW, RAIN, SNOW), f"(S1 {SNOW})", failed, f"(TOP {SNOW})"))
    assert totals["failures"] == [{"file": "news/gold.mrg", "line": 2, "failure": "no parse"}]
    assert (totals["precision"], totals["recall"]) == (100, pytest.approx(100 * 8 / 11))


def test_a_parse_that_cannot_be_read_fails_with_the_cause(gold_run):
    cases = parses(gold_run(RAIN, SNOW), RAIN[:-1], SNOW).cases
    assert "line 1 cannot be read (a closing bracket is missing)" in cases[0].failure
    assert cases[1].parse == SNOW


@pytest.mark.parametrize("failed", ["(())", "SENTENCE_SKIPPED_OR_UNPARSABLE"])
def test_a_failure_may_stand_among_indented_trees(gold_run, failed):
    indented = f"(ROOT {SNOW})".replace(" (", "\n  (")
    run = parses(gold_run(SNOW, RAIN, SNOW), indented, "", failed, "", indented, "", "")
    assert [case.parse for case in run.cases] == [SNOW, "", SNOW]


@pytest.mark.parametrize(
    "lines",
    [
        [RAIN, FLAT_RAIN],
        [RAIN, "(NP (NNP New) (NNP York) (VBD slept))", FLAT_RAIN],
        [RAIN, MALFORMED, MARK_UP, FLAT_RAIN],
        [RAIN, "", "", FLAT_RAIN, "", ""],
        [RAIN, MARK_UP, FLAT_RAIN],
    ],
)
def test_gold_trees_that_are_left_out_may_have_a_line_or_none(gold_run, lines):
    gold = gold_run(RAIN, MALFORMED, MARK_UP, RAIN)
    reopened = run_from_json("run.json", json_from_run(parses(gold, RAIN, RAIN)).encode())
    for each in (gold, reopened):
        assert [case.parse for case in parses(each, *lines).cases] == [RAIN, FLAT_RAIN]


@given(st.permutations([RAIN, SNOW, HAIL, MALFORMED]), st.sampled_from([[], ["(NP (NNP York))"]]))
def test_the_order_of_the_gold_files_changes_no_score(gold_run, order, for_malformed):
    lines = [FLAT_RAIN, SNOW, "(())", *for_malformed]
    run = parses(gold_run(*order), *lines)
    in_order = parses(gold_run(RAIN, SNOW, HAIL, MALFORMED), *lines)
    assert {case.gold: case.parse for case in run.cases} == {RAIN: FLAT_RAIN, SNOW: SNOW, HAIL: ""}
    comparison = compare(run, in_order)
    assert [comparison[key] for key in ("difference", "first_wins", "second_wins")] == [0, 0, 0]


def test_a_parse_of_other_words_earns_nothing_and_the_first_such_word_is_shown(gold_run):
    totals = report(parses(gold_run(RAIN), RAIN.replace("fell", "fell/1.2")))
    assert totals["f1"] == 0
    assert "word 2 is “fell” in the gold tree, but “fell/1.2”" in totals["failures"][0]["failure"]


@pytest.mark.parametrize("lines", [[SNOW, SNOW], [SNOW, SNOW, RAIN, SNOW]])
def test_too_few_or_too_many_trees_are_refused_with_the_place_where_they_part(gold_run, lines):
    with pytest.raises(InputError, match=r"the treebank has 3.*gold.mrg, line 2: word 1 is “rain”"):
        parses(gold_run(SNOW, RAIN, SNOW), *lines)


def test_a_citation_is_a_bracket_except_in_craft(gold_run):
    cited, plain = f"(S {HAIL} (CIT {RAIN}))", f"(S {HAIL} {RAIN})"
    assert report(parses(gold_run(cited), plain))["exact_match"] == 0
    craft = gold_run("( (HEADING (NP (NN Abstract))) )", cited)
    for parse in (cited, plain):
        assert report(parses(craft, "(NP (NN Abstract))", parse))["exact_match"] == 100


def test_runs_on_other_trees_are_refused_with_the_first_such_tree(gold_run):
    with pytest.raises(InputError, match=r"lacks the tree at news/gold\.mrg, line 2"):
        compare(parses(gold_run(SNOW, RAIN), SNOW, RAIN), parses(gold_run(SNOW, HAIL), SNOW, HAIL))
