import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from incparse.evaluation.cases import sample_run, sampled
from incparse.evaluation.causes import Cause, FirstError
from incparse.evaluation.ranks import WordRank
from incparse.evaluation.report import report
from incparse.evaluation.running import run_parser
from incparse.grammar.steps import Grammar
from incparse.measures.trail import Match, trail_of
from incparse.models.constraints import given_tags
from incparse.search.beam import best_parses
from incparse.text.tokenized import sentence_from_tokens

MAIN_VERB = "(S (NP (NN horses)) (VP (VBD raced)))"
REDUCED = "(S (NP (NP (NN horses)) (VP (VBD raced))) (VP (VBD fell)))"
TO_VERB = "(S (NP (PRP I)) (VP (VBD saw) (NP (NN men)) (PP (IN with) (NP (NNS hats)))))"
TO_NOUN = "(S (NP (PRP I)) (VP (VBD saw) (NP (NP (NN men)) (PP (IN with) (NP (NNS hats))))))"


@pytest.fixture
def case_of(counting, gold_run):
    def run(training, gold, beam=10, gold_tags=False):
        return run_parser(counting(training), "toy", gold_run(gold), beam, gold_tags).cases[0]

    return run


def test_a_garden_path_is_pruned_by_a_narrow_beam_and_saved_by_a_wider_one(case_of):
    training = [MAIN_VERB] * 3 + [REDUCED]
    assert case_of(training, REDUCED, beam=1).first_error == FirstError(
        Cause.PRUNED, word=1, rank=2, diverged=1, wrong_anchor=False, search_error=True
    )
    saved = case_of(training, REDUCED, beam=2)
    assert (saved.parse, saved.cause) == (REDUCED, "")


def test_the_rarer_attachment_survives_and_is_outscored(case_of):
    assert case_of([TO_VERB] * 3 + [TO_NOUN], TO_NOUN).first_error == FirstError(
        Cause.OUTSCORED, word=3, rank=2, diverged=3, wrong_anchor=True, search_error=False
    )


def test_a_pruned_tree_that_would_have_lost_anyway_is_a_model_error(case_of):
    error = case_of([TO_VERB] * 3 + [TO_NOUN], TO_NOUN, beam=1).first_error
    assert (error.cause, error.word, error.search_error) == (Cause.PRUNED, 3, False)


def test_a_right_tree_with_another_tag_that_a_wider_beam_finds_makes_a_search_error(case_of):
    training, gold = [MAIN_VERB] * 3 + [REDUCED], REDUCED.replace("VBD fell", "VBP fell")
    assert case_of(training, gold, beam=2).tally.exact
    assert case_of(training, gold, beam=1).first_error.search_error


def test_a_path_never_seen_is_not_in_the_universe(case_of):
    case = case_of([TO_VERB], TO_NOUN)
    assert case.first_error[:2] == (Cause.PATH, 3)
    assert case.ranks[3] == WordRank(forest=1, model=0)


def test_a_tag_that_the_word_never_had_is_not_considered_unless_it_is_given(case_of):
    training = ["(S (NP (PRP I)) (VP (VBD saw) (NP (NN cold))))"]
    training += ["(S (NP (PRP I)) (VP (VBD felt) (ADJP (JJ warm))))"]
    gold = "(S (NP (PRP I)) (VP (VBD felt) (ADJP (JJ cold))))"
    assert case_of(training, gold).first_error[:2] == (Cause.TAG, 2)
    assert case_of(training, gold, gold_tags=True).parse == gold


def test_a_harmless_wrong_tag_is_not_blamed_for_a_later_attachment(case_of):
    training = [TO_VERB] * 3 + [TO_NOUN]
    error = case_of(training, TO_NOUN.replace("NN men", "NNS men")).first_error
    assert (error.cause, error.word) == (Cause.OUTSCORED, 3)


def test_ranks_and_baselines_follow_the_counts(case_of):
    with_ = case_of([TO_VERB] * 3 + [TO_NOUN], TO_NOUN).ranks[3]
    assert with_ == WordRank(forest=2, model=2, frequent=2, lowest=1)


def test_a_tie_counts_against_the_right_candidate(case_of):
    assert [case_of([TO_VERB, TO_NOUN], gold).ranks[3].model for gold in (TO_VERB, TO_NOUN)] == [
        2,
        2,
    ]


def test_a_sentence_over_the_limit_is_counted_as_failed(counting, gold_run):
    gold = gold_run(MAIN_VERB, f"(NP {'(NN horses) ' * 1001})")
    totals = report(run_parser(counting([MAIN_VERB]), "toy", gold, 5))
    assert (totals["sentences"], totals["recall"], totals["precision"]) == (2, 75, 100)
    assert totals["causes"][-1]["cause"] == "failed"
    assert "1,000 words" in totals["failures"][0]["failure"]


TAGS = st.sampled_from(["(NN a)", "(VB a)", "(NN b)", "(, ,)"])
TREES = st.recursive(
    TAGS,
    lambda parts: st.builds(
        lambda label, children: f"({label} {' '.join(children)})",
        st.sampled_from(["NP", "VP"]),
        st.lists(parts, min_size=1, max_size=3),
    ),
    max_leaves=6,
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(TREES, min_size=3, max_size=8),
    st.sampled_from(Grammar),
    st.sampled_from([1, 2, 30]),
)
def test_the_causes_add_up_to_the_wrong_sentences(counting, gold_run, trees, grammar, beam):
    totals = report(run_parser(counting(trees[1:], grammar), "toy", gold_run(*trees), beam))
    assert sum(row["sentences"] for row in totals["causes"]) == totals["wrong_sentences"]
    counted = ("ranked_words", "single_candidate_words", "no_right_candidate")
    assert sum(totals[key] for key in counted) == totals["words"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(TREES, min_size=3, max_size=8), st.sampled_from(Grammar))
def test_a_wider_beam_mends_no_model_error(counting, gold_run, trees, grammar):
    trees = [tree.replace("(, ,)", "(VB b)") for tree in trees]
    parser, gold = counting(trees[1:], grammar), gold_run(*trees)
    narrow, wide = (run_parser(parser, "toy", gold, beam).cases for beam in (1, 200))
    for case, again in zip(narrow, wide, strict=True):
        if case.cause and again.tally.exact and not case.first_error.search_error:
            sentence = sentence_from_tokens(case.words)
            first, second = (best_parses(parser, [sentence], beam)[0][0] for beam in (1, 200))
            assert second.fallback or first.log_probability == pytest.approx(second.log_probability)


@pytest.mark.parametrize(("beam", "gold_tags"), [(2, False), (10, False), (10, True)])
def test_the_player_shows_the_parse_and_the_loss_that_the_run_names(paper, beam, gold_tags):
    run = run_parser(paper, "paper", sampled(sample_run(), 12), beam, gold_tags)
    assert Cause.PRUNED in {case.cause for case in run.cases}
    for case in filter(lambda case: case.cause, run.cases):
        tags = given_tags(case.gold_tree.tags()) if gold_tags else None
        sentence, error = sentence_from_tokens(case.words), case.first_error
        (timeline,) = paper.timelines([sentence], beam, {0: tags} if tags else {})
        trail = trail_of(case.gold_tree, timeline, paper.scorer, tags, Match.PHRASES)
        assert str(timeline.best.root) == case.parse
        if error.cause == Cause.OUTSCORED:
            assert (trail.lost, trail.standings[-1].rank) == (None, error.rank)
        else:
            assert trail.lost == error.word


def test_an_interrupted_run_goes_on_from_its_finished_sentences(counting, gold_run):
    parser, gold = counting([TO_VERB] * 3 + [TO_NOUN]), gold_run(*[TO_NOUN, TO_VERB] * 3)
    finished, shown = {}, []

    def interrupt(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_parser(parser, "toy", gold, 500, show=interrupt, finished=finished)
    resumed = run_parser(parser, "toy", gold, 500, show=shown.append, finished=finished)
    assert shown == [4, 6]  # at this beam, a batch has two sentences
    assert resumed.cases == run_parser(parser, "toy", gold, 500).cases
