"""Each measure against its formula, over every tree that the grammar allows."""

import math
from collections import Counter, defaultdict
from itertools import product

import pytest

from incparse.grammar.steps import EMPTY, END_TAG, Step, extend
from incparse.measures.columns import token_measures
from incparse.measures.depths import depths
from incparse.measures.readings import ReadingGrouper
from incparse.text.tokenized import sentence_from_text
from incparse.trees.brackets import tree_from_string

SENTENCES = ["dogs chased cats", "dogs cats chased mice", "cats chased dogs chased cats"]


def forest(model, tree, tag):
    return [
        Step(depth, path)
        for (depth, node), path in product(enumerate(tree.frontier()), model.universe.paths)
        if (path.anchor, path.at_root, path.foot) == (node.label, depth == 0, tag)
        and (depth == 0 or not node.is_tag)
    ]


def over_trees_and_tags(model, beliefs):
    pairs = {}
    for tree, belief in beliefs.items():
        weights = zip(model.universe.tags, model.tag_weights(tree), strict=True)
        legal = normalised({tag: weight for tag, weight in weights if forest(model, tree, tag)})
        pairs |= {(tree, tag): belief * share for tag, share in legal.items()}
    return pairs


def seeing(model, word, pairs):
    return {
        (tree, tag): belief * model.word_probability(word, tag, tree)
        for (tree, tag), belief in pairs.items()
    }


def normalised(weights):
    total = sum(weights.values())
    return {key: weight / total for key, weight in weights.items() if weight}


def marginal(beliefs, key):
    sums = defaultdict(float)
    for item, belief in beliefs.items():
        sums[key(item)] += belief
    return sums


def entropy(probabilities):
    return -sum(each * math.log2(each) for each in probabilities if each)


def divergence(after, before):
    return sum(belief * math.log2(belief / before[key]) for key, belief in after.items())


def enumerated(model, words):
    beliefs, key = {EMPTY: 1.0}, ReadingGrouper().key
    for position, word in enumerate(words, 1):
        before = over_trees_and_tags(model, beliefs)
        joint = seeing(model, word, before)
        after = normalised(joint)
        grown, came_from = {}, {}
        for (tree, tag), belief in after.items():
            for step in (steps := forest(model, tree, tag)):
                grown[new := extend(tree, step, word)] = belief / len(steps)
                came_from[new] = tree, step, len(steps)
        following = over_trees_and_tags(model, grown)
        earlier, now = marginal(beliefs, key), marginal(grown, key)
        parents = Counter()
        for tree in (tree for tree in grown if key(tree) == max(now, key=now.get)):
            parents[key(came_from[tree][0])] += grown[tree]
        ending = sum(seeing(model, "", following).values())
        next_tags = marginal(normalised(following), lambda pair: pair[1])
        yield (
            grown,
            came_from,
            {
                "surprisal": -math.log2(sum(joint.values())),
                "syntactic_surprisal": divergence(after, before),
                "lexical_surprisal": -sum(
                    belief * math.log2(model.word_probability(word, tag, tree))
                    for (tree, tag), belief in after.items()
                ),
                "reanalysis_kl": divergence(marginal(after, lambda pair: key(pair[0])), earlier),
                "reanalysis": int(max(parents, key=parents.get) != max(earlier, key=earlier.get)),
                "beam_entropy": entropy(grown.values()),
                "next_tag_entropy": entropy(next_tags.values()),
                "next_word_entropy": entropy(
                    sum(seeing(model, each, following).values())
                    for each in ["dogs", "chased", "cats", "mice", ""]
                ),
                "end_surprisal": -math.log2(ending) if position == len(words) else None,
                "unknown": int(word == "mice"),
            },
        )
        beliefs = grown


def phrases(tree):
    return sum(not node.is_tag for node in tree.nodes())


@pytest.mark.parametrize("text", SENTENCES)
def test_measures_equal_their_definitions_with_an_unbounded_beam(toy, text):
    [timeline] = toy.timelines([sentence_from_text(text)], math.inf, next_word_entropy=True)
    found = zip(
        token_measures(timeline), timeline.steps, enumerated(toy, text.split()), strict=True
    )
    for measures, moment, (beliefs, came_from, expected) in found:
        best = moment.beam[0].root  # which of several equals is the search's choice
        assert beliefs[best] == pytest.approx(max(beliefs.values()))
        parent, _, size = came_from[best]
        expected |= {
            "attachment_cost": math.log2(size),
            "attachment_rank": size,  # all tie, and ties count against a step
            "forest_size": size,
            "nodes_added": phrases(best) - phrases(parent),
            "open_nodes": sum(span.end == len(best.words()) for span in best.spans()),
            "tag": best.tags()[-1],
        }
        assert {name: measures[name] for name in expected} == pytest.approx(expected, abs=1e-6)


def test_the_sentences_above_include_a_reanalysis(toy):
    values = [each for text in SENTENCES for *_, each in enumerated(toy, text.split())]
    assert {each["reanalysis"] for each in values} == {0, 1}
    assert forest(toy, tree_from_string("(S (NP (NN a)) (VP (VBD b)))"), END_TAG)


@pytest.mark.parametrize(
    ("bracketed", "embeddings"),
    [
        ("(S (NP (N a)) (VP (V b) (NP (D c) (N d))) (. .))", [0, 0, 0, 0, 0]),
        ("(S (NP (NP (NP (N a) (P b)) (N c)) (N d)) (VP (V e)))", [0, 0, 0, 0, 0]),
        (
            "(S (NP (NP (N rats)) (S (NP (NP (N cats)) (S (NP (N dogs)) (VP (V bit))))"
            " (VP (V ate)))) (VP (V died)))",
            [0, 1, 2, 1, 0, 0],
        ),
    ],
    ids=["right-branching", "left-branching", "centre-embedded"],
)
def test_only_centre_embedding_deepens_the_store(bracketed, embeddings):
    tree = tree_from_string(bracketed)
    above = [
        sum(span.start <= at < span.end for span in tree.spans()) for at in range(len(embeddings))
    ]
    assert depths(tree) == list(zip(above, embeddings, strict=True))
