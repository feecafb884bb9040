"""Training `large`: as the generative network, and then the weight of the mixture is chosen."""

import numpy as np
import torch

from incparse.models.generative.large import SETTINGS, LargeNetwork, check_settings
from incparse.models.generative.network import GenerativeNetwork
from incparse.models.generative.objective import GenerativeObjective
from incparse.models.mixing import best_weight, mixed
from incparse.models.network import low_precision
from incparse.models.objective import Recorder, Scores
from incparse.models.trainers import TrainingData
from incparse.text.tokenized import respaced

_SPREAD_SENTENCES = 1000  # of the training set, to standardise the pretrained encoder's vectors
_MIXTURE_SENTENCES = 200  # of dev, evenly spaced
_MIXTURE_BEAM = 20


class LargeObjective(GenerativeObjective):
    network: LargeNetwork

    def __init__(
        self, start: GenerativeNetwork, data: TrainingData, seed: int, device: str
    ) -> None:
        """The new layers start at zero, so training begins from the behaviour of `start`."""
        network = start
        if not isinstance(network, LargeNetwork):
            check_settings(SETTINGS | start.settings)
            network = LargeNetwork(SETTINGS | start.settings, start.vocabulary, start.universe)
            network.load_state_dict(start.state_dict(), strict=False)
        super().__init__(network, data, seed)
        network.to(device)
        if network is not start:
            self._standardise()

    def _standardise(self) -> None:
        network, sample = self.network, self.train[:: 1 + len(self.train) // _SPREAD_SENTENCES]
        with torch.no_grad(), low_precision(network.device):
            vectors = network.tuned_encoder.encode([respaced(each.words) for each in sample])
        vectors = vectors[vectors.any(dim=1)].float()  # without the empty prefixes
        # Rounded now to float16, in which they will be saved.
        network.encoder.pretrained_mean.copy_(vectors.mean(dim=0).half())
        network.encoder.pretrained_spread.copy_((vectors.std(dim=0, correction=0) + 1e-3).half())

    def finish(self, record: Recorder) -> Scores:
        """Choose the weight of the language model that gives dev the lowest perplexity."""
        sample = self.dev[:: 1 + len(self.dev) // _MIXTURE_SENTENCES]
        timelines = record(self.network, [respaced(each.words) for each in sample], _MIXTURE_BEAM)
        steps = [step for timeline in timelines for step in timeline.steps]
        parser = _log_probabilities([step.parser_surprisal for step in steps])
        pretrained = _log_probabilities([step.language_model_surprisal for step in steps])
        weight = best_weight(pretrained, parser, most=1)
        self.network.mixture.fill_(weight)
        return {
            "perplexity": np.exp(-mixed(pretrained, parser, weight).mean()),
            "language_model_perplexity": np.exp(-pretrained.mean()),
        }


def _log_probabilities(surprisals: list[float | None]) -> np.ndarray:
    """A token without a surprisal has no probability."""
    return np.array([-np.inf if bits is None else -bits * np.log(2) for bits in surprisals])
