"""Train the MetaGEC paper's whole-sentence Transformer from scratch. Run it again to resume."""

import argparse
import random
from dataclasses import replace
from pathlib import Path

from server import atomic
from training import commands
from training.corpora.example import Example
from training.corpora.own import read_own
from training.corpora.splits import Overlap
from training.devices import worker
from training.meta import metagec_command
from training.papers.transformer import report
from training.papers.transformer.experiment import Experiment
from training.papers.transformer.presets import PRESETS
from training.papers.transformer.student import TransformerStudent
from training.scoring import m2


def main(arguments: argparse.Namespace) -> None:
    preset = PRESETS[arguments.preset]
    preset = replace(preset, steps=arguments.steps or preset.steps)
    run = arguments.work or Path("runs", f"transformer-{arguments.preset}")
    corpora = commands.corpora(arguments)
    own = [e for path in arguments.data for e in read_own(path, corpora.dropped, arguments.encoding)]
    dev = read_own(arguments.dev, corpora.dropped, arguments.encoding) if arguments.dev else corpora.cged_dev
    tasks = metagec_command.read_tasks(arguments, corpora) if arguments.metagec or arguments.tasks else None
    if own:
        examples = corpora.for_training(own, "--data")
    else:  # a first language is new to the model only if pre-training leaves TOCFL out
        examples = corpora.hsk_train if tasks else corpora.hsk_train + corpora.tocfl_train
    if arguments.dev or arguments.tasks:
        splits = tasks[0].values() if tasks else ()
        held_out = Overlap(
            [*dev, *(each for split in splits for each in split.train + split.dev + split.test)]
        )
        examples = corpora.without(held_out, examples, "overlaps --dev or --tasks")
    dev = random.Random(0).sample(dev, min(len(dev), arguments.dev_units))

    experiment = Experiment(examples, preset, run, arguments.seed)
    with worker() as me:
        experiment.train(dev, me)
        if me.rank == 0:
            _report(experiment, dev)
            commands.report_dropped(corpora.dropped)
        if tasks:
            metagec_command.run(
                TransformerStudent(experiment, me.device), tasks, arguments, run / "metagec", me
            )


def _report(experiment: Experiment, dev: list[Example]) -> None:
    run = experiment.run
    outputs = experiment.correct([unit.text for unit in dev])
    weights = sum(weight.numel() for weight in experiment.network.parameters())
    results = f"{weights:,} weights, {len(experiment.pairs):,} training pairs, {len(dev):,} dev units.\n\n"
    results += report.table(experiment.curve(), m2.score(dev, outputs))
    lines = (f"{unit.text}\n{output}\n\n" for unit, output in zip(dev, outputs, strict=True))
    atomic.write(run / "corrections.txt", "".join(lines).encode())
    atomic.write(run / "results.md", results.encode())
    report.plot(experiment.curve(), run / "results.png")
    print(results)


if __name__ == "__main__":
    parser = commands.parser(__doc__)
    parser.add_argument("--preset", choices=PRESETS, default="small")
    parser.add_argument(
        "--work", type=Path, help="the folder for all results (default: runs/transformer-PRESET)"
    )
    parser.add_argument("--seed", type=commands.positive, default=1)
    parser.add_argument("--steps", type=commands.positive, help="in place of the preset's")
    parser.add_argument(
        "--data", type=Path, nargs="+", default=[], help="train on these alone: CGED XML, or TSV or CSV pairs"
    )
    parser.add_argument("--dev", type=Path, help="measure on this file, in place of CGED 2021")
    parser.add_argument("--dev-units", type=commands.positive, default=200, help="the size of the dev sample")
    parser.add_argument(
        "--metagec", action="store_true", help="then run MetaGEC's experiment, as --tasks does"
    )
    metagec_command.add_options(parser)
    commands.run(main, parser)
