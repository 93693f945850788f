"""Builds a model's first-language packs: meta-learn one start, adapt it to each, and add priors."""

import random
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from server.model.base import Weights
from server.model.packs import Pack
from training.corpora.example import Example
from training.corpora.splits import Corpora
from training.meta.bench import Bench, corrections, flagged
from training.meta.intervals import f_half
from training.meta.learner import FineTuning, Pretraining
from training.meta.priors import learn_priors
from training.meta.promises import DevText, promising_packs
from training.meta.runs import Arrays, Runs
from training.meta.tasks import first, readable, with_twins
from training.scoring import classroom
from training.synthetic.drills import Drills

LANGUAGES = ("ja", "en", "ko", "vi", "id", "th", "fr", "es", "de", "ru", "nl", "cs", "mn")
STRENGTHS = (1.0, 0.5, 0.0)
"""The shares of an adapter that are tried. One is chosen for all: one language's dev essays are too few."""

_META_RATES = (3e-3, 0.1)
"""Outer and inner. An inner rate of 1 overshoots, and some seeds then diverge."""
_EDITED_TASKS = (1, 4)
_RATES = (4e-4, 1.6e-3)
_CLASSROOM_SLACK = 2.0
_EVERYDAY_SENTENCES, _WIKIPEDIA_SENTENCES, _DRILLS = 2400, 200, 400


@dataclass(frozen=True)
class Start:
    plan: Pretraining
    edited_tasks: int
    """How many tasks of edited text are rehearsed. The quieter a pack is there, the more it may flag."""


@dataclass(frozen=True)
class Adaptation:
    l1: str
    start: Start
    plan: FineTuning


@dataclass(frozen=True)
class Tuned:
    """A pack for each standard of a usable fix, with its F0.5 on dev essays and on classroom errors."""

    packs: list[Pack]
    scores: NDArray[np.float64]


@dataclass(frozen=True)
class Built:
    by_strength: dict[float, dict[str, Pack]]
    strength: float
    start: Pack
    rethresholded: Pack
    """The general model with thresholds picked as a pack's are."""
    chosen: dict[str, Adaptation]

    @property
    def packs(self) -> dict[str, Pack]:
        return self.by_strength[self.strength]


class Builder:
    def __init__(self, bench: Bench, corpora: Corpora, runs: Runs, seed: int) -> None:
        self._bench, self._runs, self._seed = bench, runs, seed
        self._learned, self._measured = (bench.weights_sha256, seed), (bench.model_id, seed)
        self._tasks = corpora.l1_tasks
        self._train = {l1: readable(task.train) for l1, task in self._tasks.items()}
        self._essays = {
            l1: readable(example for example in corpora.tocfl_train if example.l1 == l1) + train
            for l1, train in self._train.items()
        }
        """Counting needs no text that the encoder has not seen, so the priors use all of a language's."""
        self._classroom = with_twins(classroom.load("dev", corpora))

        rng = random.Random(seed)
        everyday = first(_apart(corpora.tatoeba.train), _EVERYDAY_SENTENCES, rng)
        self._edited = readable(everyday + first(_apart(corpora.wikipedia.train), _WIKIPEDIA_SENTENCES, rng))
        self._drills = readable(Drills(everyday).sample(_DRILLS, rng))
        """Rehearsed beside the essays, which have few of a beginner's errors."""
        correct = [unit for unit in corpora.cged_dev if not unit.edits]
        self._dev = DevText(correct, [corpora.tatoeba.dev, corpora.wikipedia.dev])

    def build(self, languages: Sequence[str], episodes: int, passes: int) -> Built:
        parts = [task.train + task.dev for task in self._tasks.values()]
        parts += [self._edited, self._drills, self._classroom, self._dev.correct, *self._dev.edited]
        self._bench.encode(example for part in parts for example in part)
        start, shared = self._meta_learn(episodes)

        jobs = [Adaptation(l1, start, FineTuning(passes, rate)) for rate in _RATES for l1 in languages]
        adapted = self._runs.map(
            "adapting", lambda job: self._adapt(job, shared.weights), jobs, self._learned
        )
        losses = {job: float(result.pop("loss")) for job, result in adapted.items()}
        chosen = {l1: min((job for job in jobs if job.l1 == l1), key=losses.__getitem__) for l1 in languages}
        priors = {l1: learn_priors(self._essays[l1], self._bench.mistakes, {}) for l1 in languages}
        usual, general = self._bench.thresholds, tuple(languages)
        tuned = self._tune(
            {
                (job, strength): (Pack(_scaled(adapted[job], strength), usual, priors[l1]), [l1])
                for l1, job in chosen.items()
                for strength in STRENGTHS
            }
            | {general: (Pack(self._bench.learner.blank(self._seed), usual), languages)}
        )
        picked = {
            strength: self._pick([tuned[job, strength] for job in chosen.values()]) for strength in STRENGTHS
        }
        return Built(
            {strength: dict(zip(languages, packs, strict=True)) for strength, (_, packs) in picked.items()},
            max(STRENGTHS, key=lambda strength: picked[strength][0]),
            shared,
            self._pick([tuned[general]])[1][0],
            chosen,
        )

    def _meta_learn(self, episodes: int) -> tuple[Start, Pack]:
        """The start that scores best on all languages' dev essays, at thresholds that keep the promises."""

        def learn(start: Start) -> Weights:
            rehearsed = {f"edited {n}": self._edited for n in range(start.edited_tasks)}
            tasks = self._train | rehearsed | {"drills": self._drills}
            return self._bench.learner.pretrain(tasks, start.plan, self._seed)

        starts = [Start(Pretraining(episodes, *_META_RATES), count) for count in _EDITED_TASKS]
        learned = self._runs.map("meta-learning", learn, starts, self._learned)
        tuned = self._tune({s: (Pack(learned[s], self._bench.thresholds), [*self._tasks]) for s in starts})
        best = max(starts, key=lambda start: self._pick([tuned[start]])[0])
        return best, self._pick([tuned[best]])[1][0]

    def _adapt(self, job: Adaptation, start: Weights) -> Arrays:
        learner, own, rng = self._bench.learner, self._train[job.l1], random.Random(self._seed)
        share = len(own) // len(self._train)
        rehearsed = first(self._drills, share, rng) + first(self._edited, share * job.start.edited_tasks, rng)
        weights = learner.fine_tune(start, own + rehearsed, job.plan, self._seed)
        return {**weights, "loss": np.array(learner.mean_loss(weights, readable(self._tasks[job.l1].dev)))}

    def _tune(self, jobs: Mapping[Hashable, tuple[Pack, Sequence[str]]]) -> dict[Hashable, Tuned]:
        """Each job is a pack, and the languages that it is for."""
        names = list(self._bench.thresholds)

        def tune(job: Hashable) -> Arrays:
            pack, languages = jobs[job]
            own = [example for l1 in languages for example in self._tasks[l1].dev]
            packs = list(promising_packs(self._bench, pack, own, self._dev))
            found = [
                (examples, self._bench.candidates(examples, pack)) for examples in (own, self._classroom)
            ]
            scores = [
                [f_half(corrections(texts, flagged(each, p.thresholds)), "dev")[0] for texts, each in found]
                for p in packs
            ]
            thresholds = [[each.thresholds[name] for name in names] for each in packs]
            return {"thresholds": np.array(thresholds), "scores": np.array(scores)}

        return {
            job: Tuned(
                [
                    replace(jobs[job][0], thresholds=dict(zip(names, row, strict=True)))
                    for row in result["thresholds"].tolist()
                ],
                result["scores"],
            )
            for job, result in self._runs.map("thresholds", tune, jobs, self._measured).items()
        }

    def _pick(self, tuned: Sequence[Tuned]) -> tuple[tuple[bool, float], list[Pack]]:
        """The standard with the best mean on essays, of those that still find classroom errors."""
        merits = [
            (bool(drills >= self._classroom_score - _CLASSROOM_SLACK), float(essays))
            for essays, drills in np.mean([each.scores for each in tuned], 0)
        ]
        return max(merits), [each.packs[merits.index(max(merits))] for each in tuned]

    @cached_property
    def _classroom_score(self) -> float:
        edits = flagged(self._bench.candidates(self._classroom, None), self._bench.thresholds)
        return f_half(corrections(self._classroom, edits), "dev")[0]


def _scaled(weights: Weights, strength: float) -> Weights:
    return {name: w if name.endswith("down") else w * np.float32(strength) for name, w in weights.items()}


def _apart(examples: Sequence[Example]) -> list[Example]:
    """Sentences that come from no essay, each as one of its own."""
    return [replace(example, essay=example.text) for example in examples]
