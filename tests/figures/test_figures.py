import io
import json
import shutil
import subprocess
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pygraphviz
import pytest
from hypothesis import given, settings
from PIL import Image, ImageChops

from incparse.errors import InputError
from incparse.figures.figure import (
    derivation_figure,
    differing_spans,
    path_figure,
    step_figure,
    tree_figure,
)
from incparse.figures.glossary import glossary
from incparse.figures.layout import Role, lay_out, text_width
from incparse.grammar.steps import ConnectionPath, Grammar, steps_from_tree, tree_from_steps
from incparse.trees.brackets import tree_from_string
from incparse.trees.tree import Span, Tree
from tests.strategies import grammars, trees

AWKWARD = ["a\\N", "\\", '"', "&amp;", "<b>", "</svg>", "$x^2_i$", "50%", "#1", "{~}", "--", "|"]
AWKWARD_TREE = Tree("S", tuple(Tree("PRP$", (), word) for word in AWKWARD))
THINKS = tree_from_string(
    "(S (NP (PRP He)) (VP (VBZ thinks) (SBAR (S (NP (JJR steeper) (NNS prices))))))"
)


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")]


def roles(figure):
    found = {}
    for node in figure.drawing.nodes:
        found.setdefault(node.role, []).append(node.text)
    return found


@settings(max_examples=50)
@given(trees())
def test_no_labels_overlap_and_no_edges_cross(tree):
    nodes = lay_out(tree).nodes
    for first, second in combinations(nodes, 2):
        if first.y == second.y:
            assert abs(first.x - second.x) >= (text_width(first.text) + text_width(second.text)) / 2
        if first.y == second.y and first.span and second.span:
            assert (first.x - second.x) * (nodes[first.parent].x - nodes[second.parent].x) >= 0
    words = [node for node in nodes if node.role is Role.WORD]
    assert [word.text for word in words] == tree.words()
    assert all(left.x < right.x and left.y == right.y for left, right in pairwise(words))


def test_a_step_marks_its_frontier_anchor_path_and_foot():
    steps = steps_from_tree(THINKS, Grammar.EAGER)[:3]
    found = roles(step_figure(tree_from_steps(steps, THINKS.words()), steps[-1]))
    assert found[Role.FRONTIER] == ["S"]
    assert found[Role.ANCHOR] == ["VP"]
    assert found[Role.PATH] == ["SBAR", "S", "NP"]
    assert found[Role.FOOT] == ["JJR"]


@settings(max_examples=30)
@given(trees(), grammars)
def test_a_strip_marks_every_node_of_the_tree_as_new_exactly_once(tree, grammar):
    found = roles(derivation_figure(tree, grammar))
    new = found.get(Role.PATH, []) + found[Role.FOOT]
    assert sorted(new) == sorted(node.label for node in tree.nodes())


def test_a_wrapping_path_is_drawn_above_its_anchor():
    found = roles(path_figure(ConnectionPath("NP", True, ("S",), ("VP",), "VBD")))
    assert (found[Role.ANCHOR], found[Role.PATH]) == (["NP"], ["S", "VP"])


def test_differences_are_marked():
    ours = tree_from_string("(VP (VB see) (NP (NP (NN men)) (PP (IN with))))")
    theirs = tree_from_string("(VP (VBP see) (NP (NN men)) (PP (IN with)))")
    assert differing_spans(ours, theirs) == {Span("VB", 0, 1), Span("NP", 1, 3)}
    assert roles(tree_figure(ours, differing_spans(ours, theirs)))[Role.MARKED] == ["VB", "NP"]


def test_words_stay_text_in_svg_and_dot():
    figure = tree_figure(AWKWARD_TREE)
    assert texts(figure.render("svg"))[-len(AWKWARD) :] == AWKWARD
    graph = pygraphviz.AGraph(string=figure.render("dot").decode())
    assert texts(graph.draw(format="svg", prog="neato"))[-len(AWKWARD) :] == AWKWARD


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX with TikZ")
def test_tikz_compiles(tmp_path):
    tree_figure(AWKWARD_TREE).save(tmp_path / "awkward.tex")
    derivation_figure(THINKS, Grammar.EAGER).save(tmp_path / "strip.tex", colour=False)
    (tmp_path / "main.tex").write_text(
        r"\documentclass{article}\usepackage{tikz}"
        r"\begin{document}\input{awkward}\par\input{strip}\end{document}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "main.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout[-800:]


@pytest.mark.parametrize("colour", [True, False])
def test_black_and_white_has_no_colour(colour):
    image = Image.open(io.BytesIO(derivation_figure(THINKS, Grammar.EAGER).render("png", colour)))
    red, green, _ = image.convert("RGB").split()
    assert bool(ImageChops.difference(red, green).getbbox()) == colour


def test_a_tree_too_deep_for_recursion_is_drawn_but_not_as_a_strip():
    tree = Tree("NN", (), "end")
    for _ in range(1200):
        tree = Tree("S", (Tree("NN", (), "w"), tree))
    assert texts(tree_figure(tree).render()).count("w") == 1200
    with pytest.raises(InputError, match="at most 60 words"):
        derivation_figure(tree, Grammar.EAGER)


def test_the_glossary_explains_every_label_in_common_use(paper):
    universe = paper.scorer.universe
    common = [
        path for path, count in zip(universe.paths, universe.counts, strict=True) if count > 20
    ]
    labels = {label for path in common for label in (*path.wrap, *path.descent, path.foot)}
    assert labels - {"(end)"} <= set(glossary())


def test_a_timeline_shows_itself_in_a_notebook(paper, tmp_path):
    timeline = paper.read("Dogs bark </script> loudly.", beam=3)
    assert timeline._repr_html_().startswith("<iframe srcdoc=")
    assert texts(timeline.figure(word=2)._repr_svg_())[-2:] == ["Dogs", "bark"]
    timeline.save_html(tmp_path / "player.html")
    assert (tmp_path / "player.html").read_text(encoding="utf-8").count("</script>") == 1
    assert json.dumps(timeline.as_json())


def test_parse_draws_each_sentence(command, tmp_path):
    file = tmp_path / "text.txt"
    file.write_text("Dogs bark. Cats sleep.")
    parse = ("parse", file, "--model", "paper", "--format")
    printed = command(*parse, "svg", "--word", "2").output.splitlines()
    assert [texts(line)[-2:] for line in printed] == [["Dogs", "bark"], ["Cats", "sleep"]]
    assert command(*parse, "tikz", "--strip").output.count(r"\begin{tikzpicture}") == 2
    assert command(*parse, "pdf", "-o", tmp_path / "tree.pdf").status == 0
    for name in ("tree.pdf", "tree-2.pdf"):
        assert (tmp_path / name).read_bytes().startswith(b"%PDF")
    refused = command(*parse, "html")
    assert refused.status == 1
    assert "-o tree.html" in refused.messages
    assert "There is no word 9" in command(*parse, "dot", "--word", "9").messages
