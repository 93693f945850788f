"""The options and the output of MetaGEC's experiment, whichever model it is run on."""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from server.errors import HongbiError
from training import commands
from training.commands import positive
from training.corpora.example import Example, sentences
from training.corpora.own import read_own
from training.corpora.splits import Corpora, Split
from training.devices import Worker
from training.meta import metagec_report
from training.meta.metagec import PAIRS, SOURCES, TARGETS, VALIDATION, Experiment
from training.meta.runs import Runs
from training.meta.students import Student
from training.meta.tasks import deal, essays

Tasks = tuple[dict[str, Split], tuple[str, ...]]
"""Each first language's sentences, and the source languages."""

_SOURCE_PAIRS = 1000


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoding", help="of your files, if they are not Unicode")
    add = parser.add_argument_group("MetaGEC's experiment").add_argument
    add("--episodes", type=positive, default=90, help="default: %(default)s")
    add("--passes", type=positive, default=2, help="of fine-tuning (default: %(default)s)")
    add("--seeds", type=positive, default=3, help="default: %(default)s")
    add("--no-curves", dest="curves", action="store_false", help="the table alone")
    add("--plot", type=Path, help="default: curves.png beside the results")
    add("--tasks", type=Path, help="TSV or CSV pairs with a first language, in place of the TOCFL essays")


def read_tasks(arguments: argparse.Namespace, corpora: Corpora) -> Tasks:
    if not arguments.tasks:
        return corpora.l1_tasks, SOURCES
    rows = read_own(arguments.tasks, corpora.dropped, arguments.encoding)
    return own_tasks(sentence for row in rows for sentence in sentences(row, corpora.dropped))


def own_tasks(examples: Iterable[Example]) -> Tasks:
    """Divided as the paper's are, but by essay. The sources are the nine largest other languages."""
    by_l1 = defaultdict(list)
    for example in examples:
        if example.l1:
            by_l1[example.l1].append(example)
    measured = (VALIDATION, *TARGETS)
    sources = sorted(by_l1.keys() - {*measured}, key=lambda l1: (-len(by_l1[l1]), l1))[: len(SOURCES)]
    if len(sources) < len(SOURCES) or not by_l1.keys() >= {*measured}:
        raise HongbiError(f"--tasks needs {', '.join(measured)} and {len(SOURCES)} other first languages")
    rng, tasks = random.Random(0), {}
    for l1 in (*sources, *measured):
        dealt = essays(by_l1[l1], rng)
        train: list[Example] = []
        while dealt and len(train) < (_SOURCE_PAIRS if l1 in sources else PAIRS[-1]):
            train += dealt.pop()
        test, *dev = deal((example for essay in dealt for example in essay), 3, rng)
        if l1 in measured and not all(dev):
            raise HongbiError(
                f"--tasks: {l1} has too few sentences for {PAIRS[-1]} to train on and more to test"
            )
        tasks[l1] = Split(train, dev[0] + dev[1], test)
    return tasks, tuple(sources)


def run(student: Student, tasks: Tasks, arguments: argparse.Namespace, work: Path, me: Worker) -> None:
    experiment = Experiment(student, tasks[0], Runs(work / "jobs", me), tasks[1])
    seeds = range(1, arguments.seeds + 1)
    results = experiment.run(arguments.episodes, arguments.passes, seeds, arguments.curves)
    if me.rank == 0:
        commands.publish(metagec_report.report(results, arguments.curves), work / "results.md")
        if arguments.curves:
            metagec_report.plot(results, arguments.plot or work / "curves.png")
