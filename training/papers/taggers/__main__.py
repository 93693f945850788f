"""Make the BiLSTM-CRF paper's table: a CRF, an LSTM and a word2vec BiLSTM-CRF. Run it again to resume."""

import argparse
import random
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from server import atomic
from server.checker import Checker, Settings
from server.errors import HongbiError
from training import commands, workfiles
from training.corpora.example import Edit, Example
from training.devices import worker
from training.papers.taggers import report
from training.papers.taggers.search import Grid, Measures, Search, measures, winners

TRAINING_SETS = ("hsk", "hsk+tocfl")


def main(arguments: argparse.Namespace) -> None:
    if not find_spec("gensim"):
        raise HongbiError("word2vec needs gensim: install the `papers` extra, on Python 3.13 or older")
    run, seed, cap = arguments.work, arguments.seed, arguments.sentences
    grid = Grid(arguments.sizes, sorted(arguments.epochs), arguments.l2)
    workfiles.claim(run, {"sentences": cap, "epochs": grid.epochs, "seed": seed})
    corpora = commands.corpora(arguments)
    learners = corpora.hsk_train + corpora.tocfl_train
    sets = {
        name: random.Random(seed).sample(examples, len(examples))[:cap]
        for name, examples in zip(TRAINING_SETS, (corpora.hsk_train, learners), strict=True)
        if name in arguments.training_sets
    }
    search = Search(sets, learners + corpora.tatoeba.train, grid, run, seed)
    with worker() as me:
        networks = list(search.networks(me))
    if me.rank > 0:
        return

    candidates = [*search.crfs(), *networks]
    chosen = winners(candidates, corpora.cged_dev)
    dev = {
        (c.model, f"**{c.setting}**" if c in chosen else c.setting): c.measured("dev", corpora.cged_dev)
        for c in candidates
    }
    tests: dict[tuple[str, str], Measures] = {}
    checker = Checker()
    for year, units in corpora.cged_tests.items():
        tests |= {(year, candidate.model): candidate.measured(year, units) for candidate in chosen}
        if arguments.ours:
            tests[year, "hongbi"] = our_measures(checker, units)

    sizes = "; ".join(f"{name}, {len(examples):,}" for name, examples in sets.items())
    sections = [
        f"Training sentences: {sizes}. On CGED 2021, with each model's choice in bold:\n",
        report.table(("Model", "Setting"), dev),
        report.table(("Test", "Model"), tests),
    ]
    atomic.write(run / "results.md", "\n".join(sections).encode())
    report.plot(tests, run / "results.png")
    print(*sections, sep="\n")


def our_measures(checker: Checker, units: Sequence[Example]) -> Measures:
    found = [checker.check(unit.text, settings=Settings(level="thorough")) for unit in units]
    return measures(units, [[Edit(f.start, f.end, f.code) for f in findings] for findings in found])


if __name__ == "__main__":
    parser = commands.parser(__doc__)
    parser.add_argument("--work", type=Path, default=Path("runs/taggers"), help="the folder for all results")
    parser.add_argument("--seed", type=commands.positive, default=1)
    parser.add_argument("--ours", action="store_true", help="also score the shipped model, at `thorough`")
    scale = parser.add_argument_group("scale", "The default is the whole grid, on all the data.")
    scale.add_argument("--sentences", type=commands.positive, help="train on a sample of each training set")
    scale.add_argument("--training-sets", nargs="+", choices=TRAINING_SETS, default=TRAINING_SETS)
    scale.add_argument("--sizes", nargs="+", type=commands.positive, default=Grid.sizes, help="of the LSTMs")
    scale.add_argument("--epochs", nargs="+", type=commands.positive, default=Grid.epochs)
    scale.add_argument("--l2", nargs="+", type=float, default=Grid.l2, help="the plain CRF's regularisation")
    commands.run(main, parser)
