"""The LSTM encoder gives the same vectors for whole sentences and token by token."""

from pathlib import Path

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from incparse.models.encoders.causal import CausalEncoder
from incparse.models.encoders.lstm import LstmEncoder, LstmSizes
from incparse.models.encoders.pieces import PieceTokenizer
from incparse.models.encoders.pretrained import pretrained
from incparse.models.encoders.protocol import END
from incparse.text.tokenized import sentence_from_tokens

TINY_GPT2 = Path(__file__).parents[2] / "released" / "tiny-gpt2"
TOKENS = ["we", "saw", "her", "duck", END]
WORDS = st.lists(st.sampled_from(TOKENS[:-1]), min_size=1, max_size=4)


@pytest.fixture(scope="module", params=["alone", "on a pretrained encoder"])
def encoder(request):
    torch.manual_seed(0)
    below = None
    if request.param != "alone":
        tokenizer, network = pretrained(str(TINY_GPT2))
        below = CausalEncoder(PieceTokenizer(tokenizer), network.requires_grad_(False))
    table = torch.randn(len(TOKENS), 6)
    lstm = LstmEncoder(
        lambda tokens: table[list(map(TOKENS.index, tokens))], LstmSizes(6, 5, 4), 0.0, below
    )
    for weights in lstm.parameters():
        torch.nn.init.normal_(weights, std=0.5)
    return lstm.requires_grad_(False)


@settings(max_examples=15)
@given(st.lists(st.tuples(st.just([]) | WORDS, WORDS), min_size=1, max_size=3))
def test_forked_states_give_the_vectors_of_whole_sentences(encoder, texts):
    stepped = []
    for earlier, words in texts:
        states = [encoder.start(" ".join(earlier))]
        for word in words:
            states.append(
                encoder.extend([states[0], states[-1], states[-1]], ["we", word, "her"])[1]
            )
        stepped.append(encoder.vectors(states))
    sentences = [sentence_from_tokens(words) for _, words in texts]
    whole = encoder.encode(sentences, [" ".join(earlier) for earlier, _ in texts])
    assert whole.numpy() == pytest.approx(torch.cat(stepped).numpy(), abs=1e-4)


def test_earlier_text_is_read_as_the_sentence_before(encoder):
    state, sentence = encoder.start(), sentence_from_tokens(["duck"])
    for token in ["we", "saw", END, "duck"]:
        (state,) = encoder.extend([state], [token])
    after_text = encoder.encode([sentence], ["we saw"])[-1]
    assert after_text.numpy() == pytest.approx(encoder.vectors([state])[0].numpy(), abs=1e-4)
    assert not torch.allclose(after_text, encoder.encode([sentence])[-1], atol=1e-3)
