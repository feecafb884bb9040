"""The `large` course. The language model is frozen, so it reads each sentence once."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from incparse.jobs.workers import chunks
from incparse.models.generative.large import SETTINGS, LargeNetwork
from incparse.models.generative.network import GenerativeNetwork
from incparse.models.network import low_precision
from incparse.search.recording import record
from incparse.text.tokenized import respaced
from incparse.training.derivations import Derivation, StepScores, score_derivations
from incparse.training.generative import GenerativeCourse, Material
from incparse.training.loop import Scores

_WORDS_AT_ONCE = 20_000
_MIXTURE_SENTENCES = 200  # of dev, evenly spaced
_MIXTURE_BEAM = 20


class LargeCourse(GenerativeCourse):
    network: LargeNetwork

    def __init__(
        self,
        start: GenerativeNetwork,
        material: Material,
        seed: int,
        device: str,
        show: Callable[[float], None],
    ) -> None:
        """The hints start silent, so training begins exactly where `start` is."""
        network = start
        if not isinstance(network, LargeNetwork):
            network = LargeNetwork(SETTINGS | start.settings, start.vocabulary, start.universe)
            network.load_state_dict(start.state_dict(), strict=False)
        super().__init__(network, material, seed)
        network.to(device).language_model.model.to(device)
        self._states: dict[tuple[str, ...], Tensor] = {}
        sentences = sorted({tuple(each.words) for each in self.train + self.dev})
        for batch in chunks(sorted(sentences, key=len), len, _WORDS_AT_ONCE):
            with low_precision(network.device):
                states = network.language_model.states([respaced(words) for words in batch])
            rows = states.bfloat16().cpu().split([len(words) + 1 for words in batch])
            self._states.update(zip(batch, rows, strict=True))
            show(len(self._states) / len(sentences))
        if network is not start:
            spaced = sentences[:: 1 + len(sentences) // 5000]
            sample = torch.cat([self._states[words][1:] for words in spaced]).float()
            network.hint_mean.copy_(sample.mean(dim=0).half())
            network.hint_spread.copy_((sample.std(dim=0, correction=0) + 1e-3).half())

    def scores(self, batch: Sequence[Derivation]) -> StepScores:
        states = torch.cat([self._states[tuple(each.words)] for each in batch])
        hints = self.network.hints(states.to(self.network.device))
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
