import pytest
import torch

from incparse.training.generative import Material, new_network

SMALL = {
    "form_width": 8,
    "clue_width": 4,
    "lstm_width": 8,
    "subtree_width": 6,
    "node_width": 10,
    "path_width": 4,
}


@pytest.fixture(scope="session")
def small_settings():
    return SMALL


@pytest.fixture(scope="session")
def random_network():
    """Makes a small network for some trees, with weights large enough for every input to matter."""

    def make(trees):
        torch.manual_seed(0)
        network = new_network(Material(trees, []), SMALL)
        for weights in network.parameters():
            torch.nn.init.normal_(weights, std=0.4)
        network.words.measure_speller()
        return network.eval()

    return make
