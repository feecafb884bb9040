"""The `large` course. The generative one, with the language model in the loop."""

from collections.abc import Sequence

import numpy as np
import torch

from incparse.models.generative.large import SETTINGS, LargeNetwork
from incparse.models.generative.network import GenerativeNetwork
from incparse.models.network import low_precision
from incparse.search.recording import record
from incparse.text.tokenized import respaced
from incparse.training.derivations import Derivation, StepScores, score_derivations
from incparse.training.generative import GenerativeCourse, Material
from incparse.training.loop import Scores

_SPREAD_SENTENCES = 1000  # to standardise the hints
_MIXTURE_SENTENCES = 200  # of dev, evenly spaced
_MIXTURE_BEAM = 20


class LargeCourse(GenerativeCourse):
    network: LargeNetwork

    def __init__(
        self, start: GenerativeNetwork, material: Material, seed: int, device: str
    ) -> None:
        """The hints start silent, so training begins exactly where `start` is."""
        network = start
        if not isinstance(network, LargeNetwork):
            network = LargeNetwork(SETTINGS | start.settings, start.vocabulary, start.universe)
            network.load_state_dict(start.state_dict(), strict=False)
        super().__init__(network, material, seed)
        network.to(device)
        if network is not start:
            sample = self.train[:: 1 + len(self.train) // _SPREAD_SENTENCES]
            with torch.no_grad(), low_precision(network.device):
                states = network.language_model.states([respaced(each.words) for each in sample])
            states = states[states.any(dim=1)].float()  # without the empty prefixes
            network.hint_mean.copy_(states.mean(dim=0).half())
            network.hint_spread.copy_((states.std(dim=0, correction=0) + 1e-3).half())

    def scores(self, batch: Sequence[Derivation]) -> StepScores:
        hints = self.network.hints([respaced(each.words) for each in batch])
        return score_derivations(self.network, batch, hints)

    def finish(self) -> Scores:
        """Choose the weight of the language model that gives dev the lowest perplexity."""
        sample = self.dev[:: 1 + len(self.dev) // _MIXTURE_SENTENCES]
        timelines = record(self.network, [respaced(each.words) for each in sample], _MIXTURE_BEAM)
        bits = [
            (np.inf if step.surprisal is None else step.surprisal, step.language_model_surprisal)
            for timeline in timelines
            for step in timeline.steps
        ]
        parser, model = np.exp2(-np.array(bits).reshape(-1, 2).T)
        weights = np.linspace(0.01, 1, 100)[:, None]
        mixed = -np.log2(weights * model + (1 - weights) * parser).mean(axis=1)
        self.network.mixture.fill_(weights[mixed.argmin(), 0])
        return {"perplexity": 2 ** mixed.min(), "language_model_perplexity": 2 ** mixed[-1]}
