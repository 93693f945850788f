"""Trains a pack's adapters through the frozen taggers and corrector, on the int8 encoder's states."""

import torch
from torch import Tensor

from server.model.base import Weights
from server.model.folder import ModelFolder
from server.model.packs import HEADS
from server.model.proposals import Proposer
from training.batches import collate
from training.corpora.example import Example
from training.devices import Worker
from training.meta.heads import AdaptedHeads, load_heads
from training.meta.learner import Learner, arrays
from training.meta.maml import Parameters
from training.meta.tasks import BATCH_TOKENS

RANK = 8


class AdapterLearner(Learner):
    """Takes sentences as `tasks.readable` gives them. Adapters go in and out as a pack's weights."""

    def __init__(self, folder: ModelFolder, proposer: Proposer, me: Worker) -> None:
        super().__init__(me.device)
        self._proposer = proposer
        self._heads = AdaptedHeads(load_heads(folder, proposer.vocabulary), me.device, me.fast_dtype)
        self._width = self._heads.width

    def blank(self, seed: int) -> Weights:
        """An adapter that changes nothing."""
        generator, weights = torch.Generator().manual_seed(seed), {}
        for head in HEADS:
            weights[f"{head}.down"] = torch.randn(self._width, RANK, generator=generator) / self._width**0.5
            weights[f"{head}.up"] = torch.zeros(RANK, self._width)
            weights[f"{head}.shift"] = torch.zeros(self._width)
        return arrays(weights)

    def _loss(self, parameters: Parameters, examples: list[Example]) -> Tensor:
        batch = collate(examples, self._proposer.vocabulary)
        states = torch.zeros(*batch.ids.shape, self._width)
        for row, example in enumerate(examples):
            length = len(example.text) + 2
            states[row, :length] = torch.tensor(
                self._proposer.encoder(ids=batch.ids[row, None, :length].numpy())[0]
            )
        return self._heads.loss(parameters, states.to(self._device), batch.to(self._device)) / BATCH_TOKENS
