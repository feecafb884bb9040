"""The chart against enumeration, and the model against its definition."""

from functools import cache
from itertools import combinations, pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from incparse.models.pcfg.choices import EDGE, HEAD, LEFT, RIGHT, Choice, choices_from_trees
from incparse.models.pcfg.fine import LONGEST_CHAIN
from incparse.models.pcfg.inside_outside import cell_of, coarse_outside
from incparse.models.pcfg.smoothing import DISTRIBUTIONS, choice_probability
from incparse.trees.heads import head_child
from incparse.trees.tree import Tree

SENTENCES = st.lists(
    st.sampled_from(["dogs", "fish", "like", "with", "cats", "herons"]), min_size=1, max_size=4
)


def moves(phrase):
    """Each pair of neighbours outward from the head, with None at both ends of a side."""
    labels = [child.label for child in phrase.children]
    head = head_child(phrase.label, labels)
    sides = {"right": labels[head + 1 :], "left": labels[:head][::-1]}
    return {
        (phrase.label, labels[head], side, pair)
        for side, siblings in sides.items()
        for pair in pairwise([None, *siblings, None])
    }


def every_tree(words, model, training):
    """All the trees made of moves seen in training."""
    phrases = [node for tree in training for node in tree.nodes() if node.children]
    seen = set().union(*map(moves, phrases))

    def above(sequences):
        built = (Tree(label, each) for each in sequences for label in model.symbols.phrases)
        return [phrase for phrase in built if moves(phrase) <= seen]

    @cache
    def over(start, end):
        if end - start == 1:
            fit = model.lexicon.tag_scores(words[start], start == 0)
            layer = [Tree(model.symbols.labels[t], (), words[start]) for t in np.flatnonzero(fit)]
        else:
            inner = range(start + 1, end)
            cuts = [cut for size in range(1, end - start) for cut in combinations(inner, size)]
            spans = [pairwise([start, *cut, end]) for cut in cuts]
            layer = above(c for each in spans for c in product(*(over(*span) for span in each)))
        trees = list(layer)
        for _ in range(LONGEST_CHAIN):
            layer = above((tree,) for tree in layer)
            trees += layer
        return trees

    return [tree for tree in over(0, len(words)) if tree.label in {t.label for t in training}]


@settings(max_examples=6)
@given(words=SENTENCES.filter(lambda words: len(words) <= 3))
def test_an_unpruned_chart_lists_every_tree_once_and_in_order(toy, toy_trees, words):
    expected = {tree: toy.log_probability(tree) for tree in every_tree(words, toy, toy_trees)}
    found = [parse for parse in toy.parse(words, 0, count=10**6) if not parse.fallback]
    assert sorted(parse.tree for parse in found) == sorted(expected)
    scores = [parse.log_probability for parse in found]
    assert scores == pytest.approx([expected[parse.tree] for parse in found])
    assert scores == pytest.approx(sorted(expected.values(), reverse=True))


def test_the_best_attachments_are_those_of_enumeration(toy, toy_trees):
    words = ["like", "cats", "with", "dogs"]
    trees = every_tree(words, toy, toy_trees)
    assert len(trees) > 200
    best = sorted(map(toy.log_probability, trees), reverse=True)[:200]
    assert [parse.log_probability for parse in toy.parse(words, 0, 200)] == pytest.approx(best)


@given(words=SENTENCES)
def test_the_coarse_posteriors_add_up_to_a_binary_tree(toy, words):
    fits = np.array([toy.lexicon.tag_scores(word, False) for word in words])
    mass = coarse_outside(toy.coarse, fits, 0.0).mass
    assert mass[[cell_of(at, at + 1) for at in range(len(words))]] == pytest.approx(1)
    assert mass.sum() == pytest.approx(2 * len(words) - 1)


def test_a_phrase_is_generated_outward_from_its_head(toy, toy_trees):
    rows = map(Choice._make, choices_from_trees([toy_trees[5]], toy.symbols).tolist())
    name = toy.symbols.labels
    top = [(c.side, name[c.last], name[c.child], name[c.child_tag]) for c in rows][1:6]
    assert top == [
        (HEAD, "", "VP", ""),
        (RIGHT, "", "", ""),
        (LEFT, "", "NP", "NN"),
        (LEFT, "NP", "PP", "IN"),
        (LEFT, "PP", "", ""),
    ]


def test_a_choice_has_the_probability_that_the_counts_define(toy, toy_trees):
    choices = list(map(Choice._make, choices_from_trees(toy_trees, toy.symbols).tolist()))
    dependents = [each for each in choices if each.side != HEAD and each.child != EDGE]
    phrasal = [each for each in dependents if each.child < toy.symbols.first_tag]

    def estimates(name, rows, choice, estimate):
        outcome, contexts = DISTRIBUTIONS[name]
        for context, doubt in contexts.items():
            alike = [
                r for r in rows if all(getattr(r, f) == getattr(choice, f) for f in context.split())
            ]
            if outcomes := [getattr(row, outcome) for row in alike]:
                trust = len(outcomes) / (len(outcomes) + doubt * len(set(outcomes)))
                frequency = outcomes.count(getattr(choice, outcome)) / len(outcomes)
                estimate = trust * frequency + (1 - trust) * estimate
            yield estimate

    siblings = [each for each in choices if each.side != HEAD]
    unseen = [each._replace(word=(each.word + 1) % 4, child_word=2) for each in phrasal]
    for choice in phrasal + unseen:
        *_, label = estimates("sibling", siblings, choice, 1e-2)
        *_, tag = estimates("tag", phrasal, choice, 1e-2)
        given_tag, *_, word = estimates("word", dependents, choice, 1e-5)
        expected = label * tag * word / given_tag
        assert choice_probability(toy.table, choice) == pytest.approx(expected)


def test_words_with_no_tree_come_back_in_flagged_pieces(toy):
    (parse,) = toy.parse(["with", "with"], 0, 5, tags={0: ["IN"], 1: ["IN"]})
    assert parse.fallback and str(parse.tree) == "(X (IN with) (IN with))"
