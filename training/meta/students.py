"""What MetaGEC's experiment needs of a model, and our own model as one such."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from server.model.base import Weights
from server.model.packs import Pack
from server.model.spans import Ints
from training.corpora.example import Example
from training.meta.bench import Bench, corrections, flagged
from training.meta.learner import Learner
from training.meta.tasks import readable


class Rates(NamedTuple):
    """The middle of each grid."""

    fine_tuning: float
    outer: float
    inner: float


class Student(Protocol):
    learner: Learner
    identity: str
    """Changes whenever results could."""
    rates: Rates
    thresholds: tuple[float, ...]
    """Those on confidence that are worth trying."""

    def readable(self, examples: Iterable[Example]) -> list[Example]:
        """Sentences as the learner takes them."""

    def counts(
        self, weights: Weights, examples: Sequence[Example], thresholds: Sequence[float]
    ) -> list[Ints]:
        """At each threshold, each essay's M² counts."""


class PackStudent:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self.learner: Learner = bench.learner
        self.identity, self.rates = bench.model_id, Rates(1.6e-3, 3e-3, 0.1)
        self.thresholds: tuple[float, ...] = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8)

    def readable(self, examples: Iterable[Example]) -> list[Example]:
        listed = list(examples)
        self._bench.encode(listed)
        return readable(listed)

    def counts(
        self, weights: Weights, examples: Sequence[Example], thresholds: Sequence[float]
    ) -> list[Ints]:
        usual = self._bench.thresholds
        found = self._bench.candidates(examples, Pack(weights, usual))
        return [corrections(examples, flagged(found, usual | {"balanced": each})) for each in thresholds]
