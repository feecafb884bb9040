"""The teacher, with a tiny encoder made on the spot."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import incparse
from incparse.models.spans.network import best_splits


def best_total(gain, start, width):
    """By trying every binary tree."""
    inside = (
        best_total(gain, start, left) + best_total(gain, start + left, width - left)
        for left in range(1, width)
    )
    return max(gain[start, width - 1], 0) + max(inside, default=0)


def total_of(gain, split, start, width):
    own, left = max(gain[start, width - 1], 0), split[start, width - 1]
    if width == 1:
        return own
    return (
        own + total_of(gain, split, start, left) + total_of(gain, split, start + left, width - left)
    )


@given(st.integers(1, 7), st.integers(0, 1000))
def test_cky_finds_the_best_binary_tree(length, seed):
    gains = np.random.default_rng(seed).normal(size=(2, length, length))
    for gain, split in zip(gains, best_splits(gains), strict=True):
        assert total_of(gain, split, 0, length) == pytest.approx(best_total(gain, 0, length))


def test_a_teacher_learns_its_trees_and_offers_no_steps(command, textbook, tmp_path):
    transformers = pytest.importorskip("transformers")
    words = sorted({word.lower() for tree in textbook[:4] for word in tree.words()})
    pieces = {
        piece: number for number, piece in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", *words])
    }
    encoder, trees = tmp_path / "encoder", tmp_path / "trees.mrg"
    transformers.BertTokenizer(pieces).save_pretrained(encoder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "num_attention_heads": 2, "intermediate_size": 32}
    config = transformers.BertConfig(vocab_size=len(pieces) + 1, num_hidden_layers=1, **sizes)
    transformers.BertModel(config).save_pretrained(encoder)
    trees.write_text("\n".join(map(str, textbook[:4] * 5)))

    settings = ["--set", f"encoder={encoder}", "--set", "layers=1", "--jobs", 1, "--epochs", 200]
    outcome = command("train", trees, "--kind", "teacher", "-o", tmp_path / "teacher", *settings)
    assert outcome.status == 0
    teacher = incparse.load(tmp_path / "teacher")
    (tree,) = teacher.parse(" ".join(textbook[0].words()))
    assert tree.pformat(margin=999) == str(textbook[0])
    with pytest.raises(incparse.InputError, match="whole sentence"):
        teacher.read("Maria left.")
