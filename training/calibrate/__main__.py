"""Complete an exported model: count its usage tables, and fit its judge and thresholds on dev data."""

import argparse
import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from server import atomic
from server.model.folder import ModelFolder
from server.model.judge import Judge, shown
from server.model.proposals import Proposer
from server.model.store import ensure_model
from server.model.tokens import Vocabulary
from server.model.usage import Usage
from training import commands
from training.calibrate.dev_sets import Case, cases, dev_sets
from training.calibrate.fitting import fit_judge
from training.calibrate.levels import Checked, Outcome, pick_thresholds
from training.calibrate.usage import usage_tables
from training.corpora.example import Example

LOWEST_FLOOR = 0.15
LOST_TO_FLOOR = 0.02
"""The share of `balanced` flags that may be given up so that fixes are written less often."""


def calibrate(sets: dict[str, list[Example]], found: list[Case]) -> dict[str, Any]:
    weights = fit_judge(found)
    judge = Judge({"weights": weights, "thresholds": {}, "floors": {}})
    judged = [(case, judge(case.evidence)) for case in found]

    def checked(source: str) -> Checked:
        outcomes: list[list[Outcome]] = [[] for _ in sets[source]]
        for case, verdict in judged:
            if case.source == source:
                outcomes[case.example].append(Outcome(verdict, case.marks[verdict.best]))
        return list(zip(sets[source], outcomes, strict=True))

    edited = [
        (sets[name], [v for case, v in judged if case.source == name]) for name in ("tatoeba", "wikipedia")
    ]
    thresholds = pick_thresholds([*checked("cged"), *checked("corrected")], edited)
    nearby = [
        case.evidence.proposal.nearby for case, verdict in judged if shown(verdict, "balanced", thresholds)
    ]
    floor = round(float(np.quantile(nearby or [LOWEST_FLOOR], LOST_TO_FLOOR)), 3)
    floors = {"thorough": LOWEST_FLOOR, "balanced": floor, "precise": floor}
    return {"thresholds": thresholds, "floors": floors, "weights": weights}


def main(arguments: argparse.Namespace) -> None:
    corpora, folder = commands.corpora(arguments), ModelFolder(arguments.model)
    graphs, sets = ensure_model(arguments.model), dev_sets(corpora)
    folder.calibration.unlink(missing_ok=True)  # it must never stand beside other tables than its own
    atomic.write(folder.usage, usage_tables(corpora, Vocabulary(graphs / "vocab.txt").alphabet))
    proposer = Proposer(graphs, Usage(folder), None, 1)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        found = pool.map(lambda source: list(cases(source, sets[source], proposer, LOWEST_FLOOR)), sets)
        calibration = calibrate(sets, [case for each in found for case in each])
    stored = {"weights_sha256": folder.read_config()[1]} | calibration
    atomic.write(folder.calibration, f"{json.dumps(stored)}\n".encode())
    print("thresholds:", calibration["thresholds"])


if __name__ == "__main__":
    parser = commands.parser(__doc__)
    parser.add_argument("--model", type=Path, help="default: the shipped model")
    commands.run(main, parser)
