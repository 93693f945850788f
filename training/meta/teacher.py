"""A pack from one teacher's corrections, with scores by cross-validation. It needs no public corpus."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from server.errors import HongbiError
from server.model.base import Weights
from server.model.packs import Pack
from training.calibrate.levels import PROMISED_FALSE_ALARMS
from training.corpora.example import Dropped, Edit, Example, folded, sentences
from training.meta.bench import Bench, Candidates, corrections, flagged
from training.meta.intervals import f_half, gain, interval
from training.meta.learner import FineTuning
from training.meta.priors import learn_priors
from training.meta.promises import allowing, completed
from training.meta.tasks import deal, readable, twin, with_twins
from training.scoring.counts import Counts
from training.tables import table

FOLDS = 4
LEAST_WRONG_SENTENCES = 20
PLAN = FineTuning(passes=2, rate=1.6e-3)


@dataclass(frozen=True)
class Taught:
    pack: Pack
    report: str


def usable(examples: Sequence[Example], l1: str | None, dropped: Dropped) -> list[Example]:
    """Distinct sentences whose corrections are known."""
    kept: dict[str, Example] = {}
    for example in examples:
        for sentence in sentences(folded(example), dropped):
            if l1 and example.l1 not in (None, l1):
                dropped[f"the first language is {example.l1!r}, not {l1!r}"] += 1
            elif not all(edit.fixes for edit in sentence.edits):
                dropped["an error has no correction"] += 1
            elif kept.setdefault(sentence.text, sentence) is not sentence:
                dropped["the sentence is repeated"] += 1
    return list(kept.values())


def teach(bench: Bench, examples: Sequence[Example], start: Weights, rival: Pack | None, seed: int) -> Taught:
    """`rival` is the pack that the class would use otherwise; None is the general model."""
    if (wrong := sum(bool(example.edits) for example in examples)) < LEAST_WRONG_SENTENCES:
        raise HongbiError(
            f"a pack needs {LEAST_WRONG_SENTENCES} sentences with corrected errors; found {wrong}"
        )
    rng, usual = random.Random(seed), rival.thresholds if rival else bench.thresholds
    if len({example.essay for example in examples}) < FOLDS:  # too few writers to hold any out whole
        examples = [replace(example, essay=example.text) for example in examples]

    def learn(lessons: Sequence[Example]) -> Pack:
        """On text that is half correct, as learners' is. Wrong sentences alone would teach it to flag all."""
        mistaken = [example for example in lessons if example.edits]
        twins = map(twin, rng.sample(mistaken, max(2 * len(mistaken) - len(lessons), 0)))
        weights = bench.learner.fine_tune(start, readable([*lessons, *twins]), PLAN, seed)
        return Pack(
            weights, usual, learn_priors(readable(lessons), bench.mistakes, rival.priors if rival else {})
        )

    folds = deal(examples, FOLDS, rng)
    held_out = [example for fold in folds for example in with_twins(fold)]
    bench.encode(held_out)
    before = bench.candidates(held_out, rival)
    _check_direction(held_out, before, usual)
    packs = [learn([example for other in folds if other is not fold for example in other]) for fold in folds]
    by_fold = [bench.candidates(with_twins(fold), pack) for fold, pack in zip(folds, packs, strict=True)]
    after = [judged for found in by_fold for judged in found]

    thresholds = dict(usual)
    for level in PROMISED_FALSE_ALARMS:
        alarms = sum(map(bool, flagged(_correct(held_out, before), usual, level)))
        thresholds[level] = max(
            thresholds[level], allowing(_correct(held_out, after), alarms, level, thresholds)
        )
    thresholds = completed(thresholds, usual)
    shown_after = [
        edits
        for found, pack in zip(by_fold, packs, strict=True)
        for edits in bench.reported(found, replace(pack, thresholds=thresholds))
    ]
    report = _report(held_out, {"Before": bench.reported(before, rival), "After": shown_after})
    return Taught(replace(learn(examples), thresholds=thresholds), report)


def _correct(examples: Sequence[Example], found: Candidates) -> Candidates:
    return [judged for example, judged in zip(examples, found, strict=True) if not example.edits]


def _check_direction(examples: Sequence[Example], found: Candidates, thresholds: dict[str, float]) -> None:
    """With no headings, only the model can tell that the columns are the wrong way round."""
    doubted = {e.text: bool(edits) for e, edits in zip(examples, flagged(found, thresholds), strict=True)}
    pairs = [(doubted[example.text], doubted[twin(example).text]) for example in examples if example.edits]
    if pairs.count((False, True)) > 2 * pairs.count((True, False)) + 5:
        raise HongbiError(
            "the corrections look less correct than the sentences; put the learner's sentence in the left"
            ' column, or head the columns "wrong" and "right"'
        )


def _report(examples: Sequence[Example], systems: dict[str, list[list[Edit]]]) -> str:
    rows, scores = [], []
    for name, shown in systems.items():
        counts = corrections(examples, shown)
        correct = [edits for example, edits in zip(examples, shown, strict=True) if not example.edits]
        total = Counts(*counts.sum(0).tolist())
        scores.append(f_half(counts, "class"))
        alarms = f"{sum(map(bool, correct))} of {len(correct)}"
        rows.append([name, f"{total.precision:.0%}", f"{total.recall:.0%}", scores[-1][0], alarms])
    difference = scores[1] - scores[0]
    if difference[0] <= 0:
        verdict = "The pack does not help on these sentences. Keep the model that you use now."
    elif interval(difference)[0] <= 0:
        verdict = "The pack may not help: a gain this small could be chance. More sentences would tell."
    else:
        verdict = "The pack helps."
    headings = ["Held out", "Fixes that are yours", "Your fixes found", "F0.5", "Correct sentences flagged"]
    return f"{table(headings, rows)}\nChange in F0.5, with its 95% interval: {gain(difference)}\n{verdict}"
