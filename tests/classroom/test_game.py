import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from incparse.classroom.game import Game
from incparse.classroom.lessons import read_lessons
from incparse.classroom.subjects import verbs_without_subject
from incparse.figures.script import Detail, path_code, script_of
from incparse.grammar.steps import steps_from_tree
from incparse.trees.brackets import tree_from_string

EXAMPLES = [
    example
    for lesson in read_lessons()[0].values()
    for example in lesson.examples.values()
    if example.intended
]
REDUCED = (
    "(S (NP (NP (DT The) (NN boat)) (VP (VBN floated) (PP (IN down) (NP (DT the) (NN river))))) "
    "(VP (VBD sank)))"
)
HUNTED = "(SBAR (IN While) (S (NP (DT the) (NN man)) (VP (VBD hunted) (NP (DT the) (NN deer)))))"


def play(game, steps):
    for step in steps:
        game.play(step.depth, path_code(step.path))


def typed_game(parser, text):
    timeline = parser.read(text, beam=1)
    return Game(parser.scorer, timeline.sentence, timeline.best.root)


@pytest.mark.parametrize("example", EXAMPLES[::6], ids=lambda example: example.sentence.text)
def test_the_way_to_the_intended_tree_is_always_listed(shipped, example):
    game = Game(shipped.scorer, example.sentence, example.intended)
    for step in steps_from_tree(example.intended, shipped.scorer.universe.grammar)[:-1]:
        assert game.offers()[step]
        assert step.path.foot in game.listed_tags()
        play(game, [step])
        assert not game.as_json()["warning"]
    assert game.result("the intended tree") == (True, "You built the intended tree.")


def test_a_typed_garden_path_can_be_solved_though_the_parser_fails(shipped):
    tree = tree_from_string(REDUCED)
    game = typed_game(shipped, " ".join(tree.words()))
    assert game.intended != tree
    for step in steps_from_tree(tree, shipped.scorer.universe.grammar)[:-1]:
        assert step.path.foot in game.listed_tags() or step.path.foot != "VBN"
        play(game, [step])
    assert game.tree() == tree


def test_the_game_gives_a_step_the_rank_that_the_player_gives_it(shipped):
    timeline = shipped.read("Jane saw the man with the binoculars", beam=5)
    script = script_of(timeline, timeline.thresholds, None, Detail(every_tree=True))
    for place, last in enumerate(timeline.steps[4].beam):
        game = Game(shipped.scorer, timeline.sentence, timeline.best.root)
        play(game, [each.step for each in timeline.lineage(4, place)])
        move, forest = game.moves[4], script["moments"][4]["forests"][place]
        assert (move.rank, move.candidates) == (forest["rank"], forest["size"])
        assert move.probability == pytest.approx(dict(last.forest.candidates())[last.step], 1e-3)


def test_a_verb_with_no_subject_is_not_praised_even_if_the_parser_agrees(shipped):
    tree = tree_from_string(f"(S {HUNTED} (VP (VBD ran)))")
    game = typed_game(shipped, " ".join(tree.words()))
    game.intended = tree
    play(game, steps_from_tree(tree, shipped.scorer.universe.grammar)[:-1])
    board, (praised, text) = game.as_json(), game.result("the parser's tree")
    assert board["warning"].startswith("“ran” has no subject")
    assert (board["feedback"], praised) == ("", False)
    assert "In your tree, “ran” has no subject." in text


@pytest.mark.parametrize(
    ("written", "verbs"),
    [
        (f"(S {HUNTED} (VP (VBD ran)))", ["ran"]),
        (f"(SINV {HUNTED} (VP (VBD ran)))", ["ran"]),
        ("(S (NP (PRP It)) (VP (VBD raced)) (VP (VBD fell)))", ["fell"]),
        ("(S (NP (PRP It)) (VP (VBD raced) (VP (VBD fell))))", ["fell"]),
        ("(S (NP (PRP It)) (VP (VBD raced) (SBAR (S (VP (VBD fell))))))", ["fell"]),
        ("(S (NP (PRP It)) (VP (VP (VBD raced)) (CC and) (VP (VBD fell))))", []),
        ("(NP (NP (NNS dogs)) (SBAR (WHNP (WDT that)) (S (VP (VBP bark)))))", []),
        ("(SBARQ (WHNP (WP What)) (SQ (VBD did) (NP (PRP he)) (VP (VB say))))", []),
        ("(SBARQ (WHADVP (WRB Why)) (SQ (VBD did) (NP (PRP he)) (VP (VB go))))", []),
        ("(S (SBAR (IN That) (S (NP (PRP he)) (VP (VBD left)))) (VP (VBD hurt)))", []),
    ],
)
def test_which_verbs_have_no_subject(written, verbs):
    tree = tree_from_string(written)
    assert [tree.words()[position] for position in verbs_without_subject(tree)] == verbs


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 10**6), max_size=4), st.text(max_size=8))
def test_any_game_is_restored_from_its_record_and_a_bad_move_ends_it(paper, picks, rubbish):
    game, restored = (typed_game(paper, "Dogs chase cats, often.") for _ in range(2))
    for pick in picks:
        if offers := list(game.offers()):
            play(game, [offers[pick % len(offers)]])
    restored.replay(";".join([*filter(None, [game.record]), f"?{rubbish}"]))
    assert restored.moves == game.moves
    restored.undo()
    assert restored.steps == game.steps[:-1]
