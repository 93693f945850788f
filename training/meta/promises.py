"""A pack's own thresholds. It moves the confidences, so the general model's would not keep the promises."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from server.kinds import Level
from server.model.judge import shown
from server.model.packs import Pack
from training.calibrate.levels import HEADROOM, PROMISED_FALSE_ALARMS, quiet_on
from training.corpora.example import Example
from training.meta.bench import Bench, Candidates

_USABLE = (0.1, 0.2, 0.3)
_LEAST_CONFIDENCE = 0.4


@dataclass(frozen=True)
class DevText:
    correct: list[Example]
    """Correct text by the learners of another corpus."""
    edited: list[list[Example]]


def promising_packs(bench: Bench, pack: Pack, own: Sequence[Example], dev: DevText) -> Iterator[Pack]:
    """The pack with the lowest thresholds that keep the promises, for each standard of a usable fix.

    `own` are dev sentences by the pack's own learners.
    """
    edited = [
        (texts, [each.verdict for judged in bench.candidates(texts, pack) for each in judged])
        for texts in dev.edited
    ]
    theirs = bench.candidates([example for example in own if not example.edits], pack)
    others = bench.candidates(dev.correct, pack)
    for usable in _USABLE:
        picked = {"usable": usable}
        for level, promised in PROMISED_FALSE_ALARMS.items():
            picked[level] = max(
                quiet_on(edited, level, usable),
                _LEAST_CONFIDENCE,
                *(
                    allowing(correct, int(HEADROOM * promised * len(correct)), level, picked)
                    for correct in (theirs, others)
                ),
            )
        picked["precise"] = max(picked["precise"], bench.thresholds["precise"])
        yield replace(pack, thresholds=completed(picked, bench.thresholds | {"usable": usable}))


def completed(picked: dict[str, float], usual: dict[str, float]) -> dict[str, float]:
    """All thresholds, from the two that promise a rate. A pack that runs surer needs more to be "safe"."""
    balanced = picked["balanced"]
    return usual | {
        "precise": max(picked["precise"], balanced),
        "balanced": balanced,
        "safe": min(usual["safe"] + max(balanced - usual["balanced"], 0), 1.0),
    }


def allowing(correct: Candidates, alarms: int, level: Level, thresholds: dict[str, float]) -> float:
    """The lowest threshold at which no more than `alarms` of the correct texts are flagged."""
    anything = thresholds | {level: 0.0}
    loudest = (
        max((each.verdict.confidence for each in judged if shown(each.verdict, level, anything)), default=0.0)
        for judged in correct
    )
    too_many = sorted(loudest, reverse=True)[alarms:]
    return min(round(too_many[0] + 0.001, 3), 1.0) if too_many else 0.0
