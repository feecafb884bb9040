"""The encoder gives what the library's own forward pass does, for tiny random models."""

import copy
import string
from functools import cache
from typing import NamedTuple

import numpy as np
import pytest
import tokenizers
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

from incparse.models.encoders.causal import CausalEncoder, CausalPredictor
from incparse.models.encoders.lora import tuned_lower_layers
from incparse.models.encoders.pieces import PieceTokenizer
from incparse.models.encoders.protocol import END
from incparse.text.tokenized import sentence_from_text

WINDOW = 32
COMMON = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 4}
OWN_SETTINGS = {
    "gpt2": {},
    "llama": {"intermediate_size": 24, "num_key_value_heads": 2},
    "gpt_neox": {"intermediate_size": 24, "rotary_pct": 0.5},
    "phi": {"intermediate_size": 24},
    "gemma2": {
        "intermediate_size": 24,
        "num_key_value_heads": 2,
        "head_dim": 4,
        "sliding_window": 12,
        "final_logit_softcapping": 2.0,
    },
    "opt": {"ffn_dim": 24, "word_embed_proj_dim": 8},
    "bloom": {},
    "cohere": {"intermediate_size": 24, "logit_scale": 0.3},  # a head that the encoder cannot know
}
PIECES = ["<s>", "\n", "▁", ".", *string.ascii_lowercase]
WORDS = st.sampled_from(["a", "we", "saw", "her", "ducks"])
every_architecture = pytest.mark.parametrize("architecture", OWN_SETTINGS)


class Pair(NamedTuple):
    ours: CausalPredictor
    library: transformers.PreTrainedModel


def tokenizer():
    """One piece for each letter. Like Llama's, it puts a space before the text."""
    letters = tokenizers.Tokenizer(
        tokenizers.models.BPE({it: n for n, it in enumerate(PIECES)}, [])
    )
    letters.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    return transformers.PreTrainedTokenizerFast(tokenizer_object=letters, bos_token="<s>")


def random_model(architecture, **changes):
    given = COMMON | OWN_SETTINGS[architecture] | changes
    config = transformers.AutoConfig.for_model(
        architecture,
        vocab_size=len(PIECES),
        max_position_embeddings=WINDOW,
        **dict.fromkeys(["bos_token_id", "eos_token_id", "pad_token_id"], 0),
        **given,
    )
    torch.manual_seed(0)
    model = transformers.AutoModelForCausalLM.from_config(config).eval().requires_grad_(False)
    for weights in model.parameters():  # large enough for every input, and every bias, to matter
        torch.nn.init.normal_(weights, std=0.5)
    return model


@cache
def models(architecture):
    library = random_model(architecture)
    return Pair(CausalPredictor(PieceTokenizer(tokenizer()), copy.deepcopy(library)), library)


def expected(library, words):
    """Each word's vector and log probability. Every piece gets a forward pass of its own, over the
    start symbol and the pieces from its window's start."""
    text, vectors, scores = [], [], []
    for word in words:
        scores.append(0.0)
        for number in map(PIECES.index, "▁" + word):
            text = [*(text[-WINDOW // 2 :] if len(text) == WINDOW - 1 else text), number]
            pieces = torch.tensor([[0, *text]])
            scores[-1] += library(pieces).logits[0, -2].log_softmax(0)[number].item()
        vectors.append(library.base_model(pieces)[0][0, -1].numpy())
    return np.array(vectors), np.array(scores)


def close(values):
    return pytest.approx(values, abs=2e-3)


def token_by_token(encoder, state, words):
    vectors, scores = [], []
    for word in words:
        (state,) = encoder.extend([state], [word])
        scores.append(encoder.score_last_tokens([state])[0])
        vectors.append(encoder.vectors([state])[0].numpy())
    return np.array(vectors), np.array(scores)


@every_architecture
@pytest.mark.parametrize(
    ("earlier", "text"),
    [
        ("", "we saw her"),
        ("a duck", "we saw it"),
        ("", "the window of this model slides twice over so long a text"),
        ("so much earlier text that it does not fit", "we saw her duck"),
        ("", "a " + "wordlongerthanthewindow" * 2 + " ends"),
    ],
)
def test_whole_and_token_by_token_it_equals_the_library(architecture, earlier, text):
    ours, library = models(architecture)
    words = text.split()
    vectors, scores = (each[-len(words) :] for each in expected(library, earlier.split() + words))

    batch = [sentence_from_text("another one"), sentence_from_text(text)]
    assert ours.encode(batch, ["", earlier])[-len(words) :].numpy() == close(vectors)
    assert ours.score(batch, ["", earlier])[1] == close(scores)
    stepped_vectors, stepped_scores = token_by_token(ours, ours.start(earlier), words)
    assert stepped_vectors == close(vectors)
    assert stepped_scores == close(scores)


@every_architecture
@settings(max_examples=4)
@given(st.lists(st.lists(st.tuples(st.integers(0, 99), WORDS), min_size=1, max_size=3), max_size=4))
def test_any_earlier_state_can_be_forked(architecture, rounds):
    ours, library = models(architecture)
    known = [(["ok"], ours.start("ok"))]
    for forks in rounds:
        texts, states = zip(*(known[pick % len(known)] for pick, _ in forks), strict=True)
        tokens = [token for _, token in forks]
        states = ours.extend(states, tokens)
        texts = [[*text, token] for text, token in zip(texts, tokens, strict=True)]
        vectors, scores = zip(*(expected(library, text) for text in texts), strict=True)
        assert ours.score_last_tokens(states) == close([each[-1] for each in scores])
        assert ours.vectors(states).numpy() == close(np.array([each[-1] for each in vectors]))
        known += zip(texts, states, strict=True)


@every_architecture
def test_prefetching_and_the_end_of_a_sentence_change_no_result(architecture):
    ours, library = models(architecture)
    (state,) = ours.prefetch([ours.start()], [[["we", "saw"], ["we", "duck"]]])
    vectors, scores = token_by_token(ours, state, ["we", "duck", END, "so"])
    expected_vectors, expected_scores = expected(library, ["we", "duck", "so"])
    assert vectors[[0, 1, 3]] == close(expected_vectors)
    assert scores == close(np.insert(expected_scores, 2, 0))


def test_a_shortened_state_keeps_its_last_pieces_when_the_window_slides():
    ours, library = models("gpt2")
    state = ours.shortened(ours.start("this text nearly fills it all"), pieces=7)
    _, scores = token_by_token(ours, state, ["a", "duck"])  # the window is full inside "a"
    assert scores[1] == close(expected(library, ["it", "all", "a", "duck"])[1][-1])


@every_architecture
def test_lora_changes_only_the_top_of_the_lower_layers(architecture):
    """The reference is a shorter model, to whose last layer the adapters' products are added."""
    ours, library = models(architecture)
    network, adapters = tuned_lower_layers(ours.network, layers=2, tuned=1, rank=2)
    shorter = random_model(architecture, num_hidden_layers=2)
    shorter.load_state_dict(library.state_dict(), strict=False)
    shorter.set_attn_implementation("eager")
    blocks = next(part for part in shorter.modules() if isinstance(part, torch.nn.ModuleList))
    linear = (torch.nn.Linear, transformers.pytorch_utils.Conv1D)
    layers = [part for part in blocks[1].modules() if isinstance(part, linear)]
    for adapter, layer in zip(adapters.requires_grad_(False), layers, strict=True):
        product = adapter.down @ adapter.up.normal_()
        layer.weight += product.T if isinstance(layer, torch.nn.Linear) else product

    tuned, sentence = CausalEncoder(ours.tokenizer, network), sentence_from_text("we saw")
    vectors = expected(shorter, sentence.words)[0]
    assert tuned.encode([sentence])[1:].numpy() == close(vectors)
    state = tuned.extend(tuned.extend([tuned.start()], ["we"]), ["saw"])
    assert tuned.vectors(state)[0].numpy() == close(vectors[1])
    assert ours.score([sentence])[0] == close(expected(library, sentence.words)[1])
