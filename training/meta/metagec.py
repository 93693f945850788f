"""MetaGEC's experiment: four ways to reach a new first language, and two curves."""

import random
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from server.model.base import Weights
from training.corpora.splits import Split
from training.meta.intervals import f_half
from training.meta.learner import FineTuning, Pretraining
from training.meta.runs import Arrays, Runs
from training.meta.students import Rates, Student
from training.meta.tasks import first

SOURCES = ("ja", "en", "ko", "vi", "th", "es", "nl", "cs", "sv")
VALIDATION, TARGETS = "id", ("de", "ru", "fr", "mn")
PAIRS = (25, 50, 100, 200)
SOURCE_COUNTS = (5, 6, 7, 8, 9)

NOTHING, FINE_TUNING, MULTI_TASK, META = METHODS = (
    "No fine-tuning",
    "Fine-tuning",
    "Multi-task, then fine-tuning",
    "Meta-learning",
)


@dataclass(frozen=True)
class Setting:
    pretraining: Pretraining | None = None
    fine_tuning: FineTuning | None = None


@dataclass(frozen=True)
class Start:
    pretraining: Pretraining
    sources: int
    seed: int


@dataclass(frozen=True)
class Trial:
    setting: Setting
    l1: str
    seed: int
    pairs: int = PAIRS[-1]
    sources: int = len(SOURCES)

    @property
    def start(self) -> Start | None:
        plan = self.setting.pretraining
        return Start(plan, self.sources, self.seed) if plan else None

    @property
    def in_table(self) -> bool:
        return (self.pairs, self.sources) == (PAIRS[-1], len(SOURCES))


@dataclass(frozen=True)
class Results:
    settings: dict[str, Setting]
    """The best of each method's grid."""
    threshold: float
    seeds: range
    trials: dict[Trial, Arrays]
    """The test essays' "counts", and for the table's trials the test "loss"."""


def grids(episodes: int, passes: int, middle: Rates) -> dict[str, list[Setting]]:
    """Nine trials for each method. Multi-task learning and meta-learning see the same batches."""

    def grid(plans: Sequence[Pretraining | None], powers: Iterable[int]) -> list[Setting]:
        return [
            Setting(plan, FineTuning(passes, middle.fine_tuning * 2**n)) for n in powers for plan in plans
        ]

    meta = [Pretraining(episodes, middle.outer * 3**n, middle.inner / 2**n) for n in (-1, 0, 1)]
    return {
        FINE_TUNING: grid([None], range(-4, 5)),
        MULTI_TASK: grid([replace(plan, inner_rate=None) for plan in meta], (-2, 0, 2)),
        META: grid(meta, (-2, 0, 2)),
    }


class Experiment:
    def __init__(
        self, student: Student, tasks: Mapping[str, Split], runs: Runs, sources: Sequence[str] = SOURCES
    ) -> None:
        self._student, self._tasks, self._runs, self._sources = student, tasks, runs, sources
        self._basis = student.identity, sources, zlib.crc32(repr(tasks).encode())
        self._train = {l1: student.readable(tasks[l1].train) for l1 in (*sources, VALIDATION, *TARGETS)}
        self._test = {l1: student.readable(tasks[l1].test) for l1 in (VALIDATION, *TARGETS)}
        self._starts: dict[Start, Weights] = {}

    def run(self, episodes: int, passes: int, seeds: range, curves: bool) -> Results:
        settings = {NOTHING: Setting()} | self._tune(grids(episodes, passes, self._student.rates), seeds[0])
        threshold = self._threshold([Trial(setting, VALIDATION, seeds[0]) for setting in settings.values()])

        trials = []
        for l1 in (VALIDATION, *TARGETS):
            for setting in settings.values():
                for seed in seeds if setting.fine_tuning else seeds[:1]:
                    trials.append(trial := Trial(setting, l1, seed))
                    if curves and l1 in TARGETS and setting.fine_tuning:
                        trials += [replace(trial, pairs=pairs) for pairs in PAIRS]
                    if curves and l1 in TARGETS and setting.pretraining:
                        trials += [replace(trial, sources=sources) for sources in SOURCE_COUNTS]
        self._pretrain(trials)
        basis = (self._basis, threshold)
        tested = self._runs.map("testing", lambda trial: self._measure(trial, threshold), trials, basis)
        return Results(settings, threshold, seeds, tested)

    def _tune(self, options: dict[str, list[Setting]], seed: int) -> dict[str, Setting]:
        """By the validation language's dev loss, which is far steadier than its F0.5."""
        trials = {setting: Trial(setting, VALIDATION, seed) for grid in options.values() for setting in grid}
        self._pretrain(trials.values())
        dev = self._student.readable(self._tasks[VALIDATION].dev)

        def validate(trial: Trial) -> Arrays:
            return {"loss": np.array(self._student.learner.mean_loss(self._adapt(trial), dev))}

        losses = self._runs.map("tuning", validate, trials.values(), self._basis)
        return {
            method: min(grid, key=lambda setting: float(losses[trials[setting]]["loss"]))
            for method, grid in options.items()
        }

    def _threshold(self, trials: list[Trial]) -> float:
        """One for all methods, so that no method wins by the luck of its own."""
        dev, thresholds = self._tasks[VALIDATION].dev, self._student.thresholds

        def sweep(trial: Trial) -> Arrays:
            counts = self._student.counts(self._adapt(trial), dev, thresholds)
            return {"scores": np.array([f_half(each, VALIDATION)[0] for each in counts])}

        swept = self._runs.map("threshold", sweep, trials, (self._basis, thresholds))
        return thresholds[np.sum([each["scores"] for each in swept.values()], 0).argmax()]

    def _pretrain(self, trials: Iterable[Trial]) -> None:
        def pretrain(start: Start) -> Weights:
            sources = {l1: self._train[l1] for l1 in self._sources[: start.sources]}
            return self._student.learner.pretrain(sources, start.pretraining, start.seed)

        starts = [trial.start for trial in trials if trial.start]
        self._starts |= self._runs.map("pre-training", pretrain, starts, self._basis)

    def _adapt(self, trial: Trial) -> Weights:
        learner, plan = self._student.learner, trial.setting.fine_tuning
        weights = self._starts[trial.start] if trial.start else learner.blank(trial.seed)
        examples = first(self._train[trial.l1], trial.pairs, random.Random(trial.seed))
        return learner.fine_tune(weights, examples, plan, trial.seed) if plan else weights

    def _measure(self, trial: Trial, threshold: float) -> Arrays:
        weights = self._adapt(trial)
        result: Arrays = {"counts": self._student.counts(weights, self._tasks[trial.l1].test, [threshold])[0]}
        if trial.in_table:
            result["loss"] = np.array(self._student.learner.mean_loss(weights, self._test[trial.l1]))
        return result
