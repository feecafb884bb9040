import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st

from incparse.errors import InputError
from incparse.training.self_training import text_files
from incparse.trees.brackets import MAX_DEPTH, tree_from_string
from incparse.trees.cleaning import clean
from incparse.trees.tree import nltk_from_tree
from incparse.trees.treebank import Treebank, read_treebank
from tests.strategies import treebanks, trees

DOG = "(S (NP (DT The) (NN dog)) (VP (VBD barked)))"
DOG_WORDS = ["The", "dog", "barked"]
CAT = "(S (NP (NNS Cats)) (VP (VBP sleep)))"


def read(text):
    treebank = Treebank()
    treebank.add("sample.mrg", text.encode())
    return treebank


@given(trees(words=["a", "(", "f(x)", "é", "1/2", "\\"]))
def test_a_printed_tree_reads_back_the_same_here_and_in_nltk(tree):
    assert tree_from_string(str(tree)) == tree
    assert nltk.Tree.fromstring(str(tree)) == nltk_from_tree(tree)


@given(
    treebanks(), st.sampled_from(["\n", "\r\n", "\r"]), st.sampled_from([None, "", "ROOT", "S1"])
)
def test_layout_line_ends_and_wrappers_change_no_tree(gold, line_end, wrapper):
    wrapped = [nltk_from_tree(tree) for tree in gold]
    if wrapper is not None:
        wrapped = [nltk.Tree(wrapper, [tree]) for tree in wrapped]
    text = "\ufeffMy trees\n\n" + "\n\n".join(tree.pformat(margin=20) for tree in wrapped)
    assert read(text.replace("\n", line_end)).trees == gold


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_treebank_may_be_saved_as_windows_saves_it(encoding):
    treebank = Treebank()
    treebank.add("a.mrg", "(NP (NN café) (NN ’s))".encode(encoding))
    assert treebank.trees[0].words() == ["café", "’s"]


def test_trees_may_share_a_line_or_go_unindented():
    unindented = DOG.replace(" (", "\n(")
    assert list(map(str, read(f"{DOG} {CAT}\n{unindented}\n{CAT}").trees)) == [DOG, CAT] * 2


@pytest.mark.parametrize(
    ("raw", "cleaned"),
    [
        ("( (S (NP-SBJ-1 (-NONE- *)) (VP=2 (VB Go))) )", "(S (VP (VB Go)))"),
        ("(TOP (VP (VB go) (ADVP|PRT (RB-TMP up))))", "(VP (VB go) (ADVP (RB up)))"),
        ("(S1 (S (S1 (VB go)) (TOP (NN x))))", "(S (S1 (VB go)) (TOP (NN x)))"),
        ("(ROOT (NP (NNS Mice)) (. .))", "(X (NP (NNS Mice)) (. .))"),
        ("(NP (CODE <TURN>) (-LSB- -LSB-) (NN a))", "(NP (-LRB- [) (NN a))"),
        ('(NP (" ") (NN art) (" "))', "(NP (`` \") (NN art) ('' \"))"),
        (r"(NP (CD 1\/2))", "(NP (CD 1/2))"),
    ],
)
def test_cleaning_leaves_the_words_a_reader_sees_under_plain_labels(raw, cleaned):
    assert str(clean(tree_from_string(raw))) == cleaned
    assert str(clean(tree_from_string(cleaned))) == cleaned


MASC = """( (CODE <begin_story>))
( (NP (CODE -LRB-) (PRO$ my) (REF (NNP ORSQUOHara)) (CODE <$$bracket>) (CD 9$$11) (SU /)))"""
CRAFT = """( (TITLE (NP (NNS Mice)) (. .)) )
( (HEADING (NP (NN Abstract))) )
( (NP (NN gene) (CIT (NP (NNP Lee)))) )"""
SWITCHBOARD = r"""*x*  Copyright (C) 1995  *x*
( (CODE (SYM SpeakerB2) (. .) ))
( (S (EDITED (RM (-DFL- \[)) (NP-SBJ (PRP We)) (IP (-DFL- \+))) (NP-SBJ (^PRP^VBP were))
     (RS (-DFL- \])) (VP (^VBG going)) (-DFL- E_S) ))"""
HISTORICAL = """( (CODE <P_2>) (ID TALE,2.1))
( (METADATA (AUTHOR ANN:FEMALE) (LETTER A_1))
  (IP-MAT (NP-SBJ *con*) (VBD lost) (CODE {COM:sic}) (NP-OB1 (PRO$ her) (NUM 0)
          (CP-REL (WNP-1 0) (C 0) (IP-SUB (NP-SBJ *T*-1) (VBD fell)))) (. .))
  (ID TALE,2.2))"""


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        (MASC, ["(NP (-LRB- -LRB-) (PRP$ my) (NNP O'Hara) (-RRB- ]) (CD 9/11))"]),
        (
            CRAFT,
            ["(X (NP (NNS Mice)) (. .))", "(NP (NN Abstract))", "(NP (NN gene) (NP (NNP Lee)))"],
        ),
        (SWITCHBOARD, ["(S (EDITED (NP (PRP We))) (NP (PRP were)) (VP (VBG going)))"]),
        (HISTORICAL, ["(IP (VBD lost) (NP (PRO$ her) (NUM 0) (CP (IP (VBD fell)))) (. .))"]),
    ],
    ids=["MASC", "CRAFT", "Switchboard", "historical"],
)
def test_a_corpus_is_known_by_its_text_and_loses_its_own_mark_up(text, cleaned):
    assert list(map(str, read(text).trees)) == cleaned
    joined = read(f"{text}\n\ufeff{text}".replace("\n", "\r\n"))
    assert (list(map(str, joined.trees)), joined.malformed) == (cleaned * 2, [])


@pytest.mark.parametrize(
    "tree",
    [
        "(S (SU Jan) (VP (V slaapt)))",
        "(TITLE (HEADING (NN Notes)) (CIT (NNP Lee)) (REF (CD 3)) (EQUA (SYM x)))",
        "(S (NP (PRO$ my) (ID 42)) (BES 's) (CODE print) (SYM $$) (C 0))",
    ],
)
def test_one_corpuss_mark_up_is_a_real_label_in_another(tree):
    assert str(read(f"( {tree} )").trees[0]) == tree


@given(
    treebanks(),
    st.sampled_from(["1\t", "  12\t", "3. ", "(4) ", "5) ", "-45.2 ", "wsj_0001.2 ", "A (b) c\t"]),
    st.sampled_from(
        ["", "*x* Copyright (C) 1995 *x*", "det(dog-2, The-1)", f"# {DOG}", "<S ID=1>"]
    ),
    st.sampled_from([20, 10_000]),
)
def test_numbers_scores_and_notes_around_trees_change_no_tree(gold, prefix, note, margin):
    printed = [nltk.Tree("TOP", [nltk_from_tree(tree)]).pformat(margin=margin) for tree in gold]
    treebank = read("".join(f"{note}\n{prefix}{tree}\n" for tree in printed) + note)
    assert (treebank.trees, treebank.malformed) == (gold, [])


@pytest.mark.parametrize(
    ("leaf", "word"),
    [
        ("(CD 2\xa01/2)", "2\xa01/2"),
        ("(CD 10\u202f000)", "10\u202f000"),
        ("(CD\xa02\xa0)", "2"),
        (r"(NN f\(x\))", "f(x)"),
        (r"(-LRB- \()", "("),
        (r"(-RRB- \))", ")"),
        (r"(SYM \)", "\\"),
        ("(-LRB- ()", "("),
        ("(-RRB- ))", ")"),
    ],
)
def test_a_word_may_hold_a_no_break_space_or_a_bracket(leaf, word):
    treebank = read(f"(S (NP {leaf})\n  (VP (VBD fell) {leaf}))\n{DOG}")
    assert [tree.words() for tree in treebank.trees] == [[word, "fell", word], DOG_WORDS]
    assert tree_from_string(str(treebank.trees[0])) == treebank.trees[0]


def test_a_tree_of_nothing_but_mark_up_is_passed_over():
    treebank = read(f"( (CODE <doc>) )\n{DOG}")
    assert [(str(tree), line) for tree, _, line in treebank.entries] == [(DOG, 2)]
    assert not treebank.malformed


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (DOG[:-1], "closing bracket is missing"),
        (DOG + ")", "closing bracket too many"),
        ("(S (NP (DT The) dog))", "'dog' has no tag"),
        ("(S (NNP New York))", "one word"),
        ("(S ())", "holds no word"),
        ("(S " * (MAX_DEPTH + 1) + "a" + ")" * (MAX_DEPTH + 1), "5,000 levels"),
    ],
    ids=lambda text: text[:30],
)
def test_a_malformed_tree_is_reported_and_the_others_are_kept(bad, cause):
    treebank = read(f"{CAT}\n\n{bad}\n{DOG}\n")
    assert list(map(str, treebank.trees)) == [CAT, DOG]
    (malformed,) = treebank.malformed
    assert str(malformed).startswith("sample.mrg, line 3: ")
    assert cause in malformed.cause


@given(trees(), st.booleans(), st.data())
def test_a_file_that_stops_inside_a_tree_is_an_error_that_names_it(tree, indented, data):
    text = nltk_from_tree(tree).pformat(margin=20) if indented else str(tree)
    cut = data.draw(st.integers(1, len(text) - 1))
    with pytest.raises(InputError, match=r"sample\.mrg stops in the middle .* line 2"):
        read(f"{DOG}\n{text[:cut]}")


def test_a_tree_deeper_than_python_recurses_is_read_and_printed():
    text = "(S (NN a) " * 3000 + "(NN z)" + ")" * 3000
    (tree,) = read(text).trees
    assert str(tree) == text
    assert len(tree.spans()) == 3000


def test_a_folder_gives_its_treebank_files_at_any_depth(tmp_path):
    (tmp_path / "news").mkdir()
    (tmp_path / "a.MRG").write_text(DOG)
    (tmp_path / "news" / "b.ptb").write_text(CAT)
    (tmp_path / "notes.txt").write_text("(not a tree")
    assert list(map(str, read_treebank([tmp_path]).trees)) == [DOG, CAT]


def test_hidden_copies_in_a_folder_are_not_read(tmp_path):
    folder = tmp_path / ".data"
    (folder / ".ipynb_checkpoints").mkdir(parents=True)
    for name in ("a", "._a", ".ipynb_checkpoints/a-checkpoint"):
        for ending in (".mrg", ".txt"):
            (folder / f"{name}{ending}").write_text(DOG)
    assert len(read_treebank([folder]).trees) == 1
    assert text_files([folder]) == [folder / "a.txt"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"", "no bracketed tree"),
        (b"The dog barked.", "no bracketed tree"),
    ],
)
def test_an_unusable_file_is_named_with_the_cause(tmp_path, content, cause):
    file = tmp_path / "mine.mrg"
    if content is not None:
        file.write_bytes(content)
    with pytest.raises(InputError, match=cause) as error:
        read_treebank([file])
    assert "mine.mrg" in str(error.value)
