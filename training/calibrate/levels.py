"""Picks the thresholds at which the levels keep their promises on dev data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from server.kinds import Level
from server.model.judge import Verdict, shown
from training.corpora.example import Example
from training.scoring.counts import Counts
from training.scoring.marks import Marks

PROMISED_FALSE_ALARMS: dict[Level, float] = {"precise": 0.05, "balanced": 0.15}
"""The share of learners' correct sentences that a level may flag."""
FLAGS_PER_EDITED_CHAR: dict[Level, float] = {"precise": 1 / 1000, "balanced": 2 / 1000}
PROMISED_SAFE_PRECISION = 0.8
NEAR_AN_ERROR: dict[Level, float] = {"precise": 0.9, "balanced": 0.75}

HEADROOM = 0.75
"""Dev data may use only this much of a promised error rate, since other text will differ from it."""
EDITED_HEADROOM = 0.95
"""Larger, because the second look takes some flags away, and many of those on Tatoeba are real errors."""
USABLE = 0.1

_STEPS = np.arange(0.05, 1, 0.005).round(3).tolist()


@dataclass(frozen=True)
class Outcome:
    """A candidate flag on a dev text, and how it compares with the marked errors."""

    verdict: Verdict
    marks: Marks


Checked = Sequence[tuple[Example, Sequence[Outcome]]]
Edited = tuple[Sequence[Example], Sequence[Verdict]]
"""Correct texts, and all the candidate flags on them."""


def pick_thresholds(learners: Checked, edited: Sequence[Edited]) -> dict[str, float]:
    """`learners` has correct and wrong texts, all errors marked; each of `edited` is correct throughout."""
    outcomes = [outcome for _, found in learners for outcome in found]

    def flags(found: Sequence[Outcome], level: Level, threshold: float, balanced: float = 1) -> list[Outcome]:
        thresholds = {"balanced": balanced, level: threshold, "usable": USABLE}
        return [each for each in found if shown(each.verdict, level, thresholds)]

    def lowest(level: Level) -> float:
        return max(
            _lowest(lambda threshold: keeps_promises(level, threshold)), quiet_on(edited, level, USABLE)
        )

    def keeps_promises(level: Level, threshold: float) -> bool:
        alarms = [bool(flags(found, level, threshold)) for example, found in learners if not example.edits]
        near = [each.marks.near for each in flags(outcomes, level, threshold)]
        few_alarms = sum(alarms) <= HEADROOM * PROMISED_FALSE_ALARMS[level] * len(alarms)
        return few_alarms and sum(near) >= NEAR_AN_ERROR[level] * len(near)

    def position_f1(threshold: float) -> float:
        found = flags(outcomes, "thorough", threshold, balanced)
        wanted = sum(len(example.edits) for example, _ in learners)
        return Counts(sum(each.marks.exact for each in found), len(found), wanted).f()

    def is_safe(threshold: float) -> bool:
        fixed = [each.marks.fixed for each in outcomes if each.verdict.fix_confidence >= threshold]
        return fixed.count(False) <= HEADROOM * (1 - PROMISED_SAFE_PRECISION) * len(fixed)

    balanced = lowest("balanced")
    return {
        "thorough": max(_STEPS, key=position_f1),
        "balanced": balanced,
        "precise": max(lowest("precise"), balanced),
        "usable": USABLE,
        "safe": _lowest(is_safe),
    }


def quiet_on(edited: Sequence[Edited], level: Level, usable: float) -> float:
    """The lowest threshold at which each set of edited text gets few enough flags."""

    def is_quiet(texts: Sequence[Example], verdicts: Sequence[Verdict], threshold: float) -> bool:
        flags = sum(shown(verdict, level, {level: threshold, "usable": usable}) for verdict in verdicts)
        return flags <= EDITED_HEADROOM * FLAGS_PER_EDITED_CHAR[level] * sum(len(each.text) for each in texts)

    return _lowest(lambda threshold: all(is_quiet(*each, threshold) for each in edited))


def _lowest(holds: Callable[[float], bool]) -> float:
    return next(filter(holds, _STEPS), 1.0)
