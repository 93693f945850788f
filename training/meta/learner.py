"""Meta-learning, multi-task learning and fine-tuning, for any weights that have a loss."""

import random
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

import torch
from torch import Tensor

from server.model.base import Weights
from training.batches import bucket
from training.corpora.example import Example
from training.meta import maml
from training.meta.maml import Parameters
from training.meta.tasks import BATCH_TOKENS, Episode, episodes


@dataclass(frozen=True)
class Pretraining:
    episodes: int
    outer_rate: float
    inner_rate: float | None
    """None is multi-task learning."""


@dataclass(frozen=True)
class FineTuning:
    passes: int
    rate: float


class Learner(ABC):
    def __init__(self, device: torch.device) -> None:
        self._device = device

    @abstractmethod
    def blank(self, seed: int) -> Weights:
        """The weights before any adaptation."""

    def pretrain(self, tasks: Mapping[str, Sequence[Example]], plan: Pretraining, seed: int) -> Weights:
        def slope(parameters: Parameters, episode: Episode) -> Parameters:
            if plan.inner_rate is None:
                return maml.joint_gradient(self._loss, parameters, *episode)
            return maml.meta_gradient(self._loss, parameters, *episode, plan.inner_rate)

        steps = list(islice(episodes(tasks, random.Random(seed)), plan.episodes))
        return arrays(maml.descend(self._tensors(self.blank(seed)), steps, slope, plan.outer_rate))

    def fine_tune(self, start: Weights, examples: Sequence[Example], plan: FineTuning, seed: int) -> Weights:
        rng = random.Random(seed)
        steps = [batch for _ in range(plan.passes) for batch in bucket(examples, BATCH_TOKENS, rng)]
        return arrays(
            maml.descend(self._tensors(start), steps, partial(maml.gradient, self._loss), plan.rate)
        )

    @torch.no_grad()
    def mean_loss(self, weights: Weights, examples: Sequence[Example]) -> float:
        """For one sentence."""
        parameters, batches = self._tensors(weights), bucket(examples, BATCH_TOKENS, random.Random(0))
        return sum(self._loss(parameters, batch).item() for batch in batches) * BATCH_TOKENS / len(examples)

    @abstractmethod
    def _loss(self, parameters: Parameters, examples: list[Example]) -> Tensor:
        """Summed over the examples, and divided by BATCH_TOKENS."""

    def _tensors(self, weights: Weights) -> Parameters:
        return {name: torch.tensor(weight, device=self._device) for name, weight in weights.items()}


def arrays(parameters: Parameters) -> Weights:
    return {name: value.cpu().numpy() for name, value in parameters.items()}
