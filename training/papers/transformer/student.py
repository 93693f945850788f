"""The Transformer in MetaGEC's experiment. As in the paper, all of its weights adapt."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace

import torch
from safetensors.numpy import save
from torch import Tensor
from torch.func import functional_call

from server.model.base import Weights
from server.model.spans import Ints
from training.corpora.example import Example, folded
from training.meta.intervals import essay_counts
from training.meta.learner import Learner, arrays
from training.meta.maml import Parameters
from training.meta.students import Rates
from training.meta.tasks import BATCH_TOKENS
from training.papers.transformer.experiment import Experiment, pairs_of


class TransformerStudent(Learner):
    def __init__(self, trained: Experiment, device: torch.device) -> None:
        super().__init__(device)
        self._trained = trained
        self._start = {name: weight.copy() for name, weight in arrays(trained.network.state_dict()).items()}
        self.learner: Learner = self
        self.identity = hashlib.sha256(save(self._start)).hexdigest()
        self.rates = Rates(5e-4, 1e-5, 1e-7)  # the paper's
        self.thresholds: tuple[float, ...] = (0.0,)  # it gives no confidence

    def blank(self, seed: int) -> Weights:
        return self._start

    def readable(self, examples: Iterable[Example]) -> list[Example]:
        return [
            replace(pair, essay=example.essay)
            for example in examples
            for pair in self._trained.encoded(pairs_of([folded(example)]))
        ]

    def counts(
        self, weights: Weights, examples: Sequence[Example], thresholds: Sequence[float]
    ) -> list[Ints]:
        self._trained.network.load_state_dict(self._tensors(weights))
        outputs = self._trained.correct([example.text for example in examples])
        return [essay_counts(examples, outputs)] * len(thresholds)

    def _loss(self, parameters: Parameters, examples: list[Example]) -> Tensor:
        return functional_call(self._trained.network, parameters, (examples,)) / BATCH_TOKENS
