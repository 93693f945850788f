"""Measures the packs on the test essays, beside the controls. Nothing here changes a pack."""

from collections.abc import Iterator

import numpy as np

from server.model.packs import Pack
from training.calibrate.levels import PROMISED_FALSE_ALARMS
from training.corpora.splits import Corpora
from training.meta.bench import Bench, corrections
from training.meta.intervals import Estimate, f_half, gain, mean
from training.meta.languages import Built
from training.meta.runs import Arrays, Runs
from training.meta.tasks import with_twins
from training.scoring import classroom
from training.tables import table

GENERAL, OTHER, OWN = "General", "Other pack", "Own pack"
_SYSTEMS = (GENERAL, "New thresholds", "And priors", "And whole adapters", OTHER, OWN)

Measured = dict[tuple[str, str], Arrays]


def report(bench: Bench, corpora: Corpora, runs: Runs, built: Built, seed: int) -> str:
    languages = list(built.packs)
    following = dict(zip(languages, languages[1:] + languages[:1], strict=True))
    drills, edited = with_twins(classroom.load("test", corpora)), corpora.tatoeba.test
    bench.encode([*drills, *edited, *(example for l1 in languages for example in corpora.l1_tasks[l1].test)])

    def measure(job: tuple[str, str]) -> Arrays:
        l1, system = job
        steps = (None, built.rethresholded, built.by_strength[0][l1], built.by_strength[1][l1])
        pack: Pack | None = (*steps, built.packs[following[l1]], built.packs[l1])[_SYSTEMS.index(system)]
        test = corpora.l1_tasks[l1].test
        found = bench.candidates(test, pack)
        edits = {level: bench.reported(found, pack, level) for level in PROMISED_FALSE_ALARMS}
        correct = [index for index, example in enumerate(test) if not example.edits]
        alarms = [sum(bool(each[index]) for index in correct) for each in edits.values()]
        result = {"counts": corrections(test, edits["balanced"]), "alarms": np.array([*alarms, len(correct)])}
        if system == OWN or job == (languages[0], GENERAL):
            flags = sum(map(len, bench.reported(bench.candidates(edited, pack), pack)))
            rate = 1000 * flags / sum(len(example.text) for example in edited)
            result["elsewhere"] = np.array([rate, f_half(bench.counts(drills, pack), "classroom")[0]])
        return result

    thresholds = [pack.thresholds for pack in built.packs.values()]
    jobs = [(l1, system) for l1 in languages for system in _SYSTEMS]
    measured = runs.map(
        "testing", measure, jobs, (bench.model_id, seed, built.chosen, built.strength, thresholds)
    )
    start = built.chosen[languages[0]].start
    return "\n".join(
        [
            table(
                ["L1", "Essays", *_SYSTEMS, "Own less general", "Own less other"],
                _scores(measured, built),
            ),
            table(
                [
                    "Pack",
                    "False alarms, `precise`",
                    "`balanced`",
                    "Flags per 1,000 of Tatoeba",
                    "Classroom F0.5",
                ],
                _promises(measured, languages),
            ),
            f"Meta-learning: {start.plan.episodes} episodes, outer rate {start.plan.outer_rate:g}, inner rate"
            f" {start.plan.inner_rate:g}, {start.edited_tasks} tasks of edited text, seed {seed}."
            f" The packs hold their adapters at strength {built.strength:g}.\n",
        ]
    )


def _scores(measured: Measured, built: Built) -> Iterator[list[object]]:
    def cells(scores: dict[str, Estimate]) -> list[object]:
        gains = (gain(scores[OWN] - scores[other]) for other in (GENERAL, OTHER))
        return [*(scores[system][0] for system in _SYSTEMS), *gains]

    scores = {l1: {s: f_half(measured[l1, s]["counts"], l1) for s in _SYSTEMS} for l1 in built.packs}
    for l1 in built.packs:
        yield [l1, len(measured[l1, OWN]["counts"]), *cells(scores[l1])]
    yield [
        "Mean",
        "",
        *cells({system: mean(each[system] for each in scores.values()) for system in _SYSTEMS}),
    ]


def _promises(measured: Measured, languages: list[str]) -> Iterator[list[object]]:
    def alarms(system: str, l1s: list[str]) -> list[str]:
        *counts, correct = np.sum([measured[l1, system]["alarms"] for l1 in l1s], 0)
        return [f"{count / correct:.1%} ({count}/{correct})" for count in counts]

    for l1 in languages:
        yield [l1, *alarms(OWN, [l1]), *measured[l1, OWN]["elsewhere"]]
    yield [
        "All packs",
        *alarms(OWN, languages),
        *np.mean([measured[l1, OWN]["elsewhere"] for l1 in languages], 0),
    ]
    yield [GENERAL, *alarms(GENERAL, languages), *measured[languages[0], GENERAL]["elsewhere"]]
