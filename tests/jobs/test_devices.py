"""`--device cuda`, as far as it can be tried without a GPU."""

import numpy as np
import pytest
import torch

import incparse
from incparse.models.generative.objective import GenerativeObjective
from incparse.models.trainers import TrainingData
from tests.jobs.pretend_gpu import PretendGpu, on_gpu

pytestmark = pytest.mark.filterwarnings("ignore:PyTorch was compiled without cuDNN")

SENTENCES = ["The zorblax saw the man with binoculars.", "The zorblax left."]


@pytest.fixture
def gpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda: False)
    monkeypatch.setattr(torch.cuda, "is_current_stream_capturing", lambda: False)
    return PretendGpu()


def results(parser):
    table = parser.measure(SENTENCES, beam=4, next_word_entropy=True)
    numbers = [*table["surprisal"], *table["next_word_entropy"]]
    return list(parser.parse(SENTENCES)), numbers + parser.log_probability(SENTENCES, beam=4)


@pytest.mark.parametrize("model", ["default", "large"])
def test_every_tensor_of_a_parser_stays_on_its_device(gpu, model):
    trees, numbers = results(incparse.load(model))
    with gpu:
        parser = incparse.load(model, device="cuda")
        assert all(map(on_gpu, parser.network.parameters()))
        assert results(parser) == (trees, pytest.approx(numbers, abs=1e-3))


def test_every_tensor_of_the_training_loss_stays_on_its_device(gpu, textbook):
    with gpu:
        network = incparse.load(device="cuda").network.train()
        objective = GenerativeObjective(network, TrainingData(textbook[:4], []), seed=1)
        assert on_gpu(objective.loss(np.arange(4)))


def test_the_stand_in_refuses_what_cuda_would(gpu):
    with gpu:
        there = torch.ones(3, device="cuda")[1:]
        with pytest.raises(RuntimeError, match="both"):
            there + torch.ones(2)
        with pytest.raises(TypeError, match="numpy"):
            there.exp().numpy()
        assert there.cpu().numpy().sum() == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["parse", "--device", "cuda"], "needs a GPU"),
        (["measure", "--device", "gpu"], "no device gpu"),
        (["parse", "--device", "cuda", "--model", "paper"], "gain nothing from a GPU"),
        (["train", "--device", "cuda", "-o", "unwritten"], "needs a GPU"),
    ],
)
def test_a_device_that_cannot_be_used_is_explained(command, text, monkeypatch, options, cause):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    outcome = command(*options, text)
    assert (outcome.status, outcome.output) == (1, "")
    assert cause in outcome.messages
