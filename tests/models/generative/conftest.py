import pytest
import torch

from incparse.models.generative.objective import new_network
from incparse.models.trainers import TrainingData


@pytest.fixture(scope="session")
def random_network(small_settings):
    """Makes a small network for some trees, with weights large enough for every input to matter."""

    def make(trees):
        torch.manual_seed(0)
        network = new_network(TrainingData(trees, []), small_settings)
        for weights in network.parameters():
            torch.nn.init.normal_(weights, std=0.4)
        network.words.measure_speller()
        return network.eval()

    return make
