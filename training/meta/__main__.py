"""First-language packs. With no command, meta-learn, adapt, measure and write a model's own packs."""

import argparse
import sys
from pathlib import Path

from server.errors import HongbiError
from server.model.folder import ModelFolder
from server.model.packs import Lessons, holds_pack, load_pack, save_pack
from server.model.store import PACK_SUFFIX, find_pack, language_code
from training import commands
from training.commands import positive
from training.corpora.example import Dropped
from training.corpora.own import read_own
from training.devices import worker
from training.meta import languages_report, metagec_command, teacher
from training.meta.bench import Bench
from training.meta.languages import LANGUAGES, Builder
from training.meta.runs import Runs
from training.meta.students import PackStudent

_WORK = "the folder for finished jobs and results; run again to resume (default: %(default)s)"


def start_of(folder: ModelFolder) -> Path:
    """The meta-learned initialisation, in a folder of its own because it is no language's pack."""
    return folder.packs / "meta" / f"start{PACK_SUFFIX}"


def build(arguments: argparse.Namespace) -> None:
    with worker() as me:
        bench, corpora = Bench(arguments.model, me), commands.corpora(arguments)
        runs, seed = Runs(arguments.work / "jobs", me), arguments.seed
        languages = list(dict.fromkeys(arguments.languages))
        built = Builder(bench, corpora, runs, seed).build(languages, arguments.episodes, arguments.passes)
        if me.rank == 0:
            save_pack(start_of(bench.folder), built.start, bench.weights_sha256)
            for l1, pack in built.packs.items():
                save_pack(bench.folder.packs / f"{l1}{PACK_SUFFIX}", pack, bench.weights_sha256)
        report = languages_report.report(bench, corpora, runs, built, seed)
        if me.rank == 0:
            commands.publish(report, arguments.work / "results.md")


def metagec(arguments: argparse.Namespace) -> None:
    with worker() as me:
        tasks = metagec_command.read_tasks(arguments, commands.corpora(arguments))
        metagec_command.run(PackStudent(Bench(arguments.model, me)), tasks, arguments, arguments.work, me)


def teach(arguments: argparse.Namespace) -> None:
    files: list[Path] = arguments.files
    out: Path = arguments.out or Path(files[0].stem + PACK_SUFFIX)
    if out.suffix != PACK_SUFFIX:
        raise HongbiError(f"--out: a pack's name must end in {PACK_SUFFIX}")
    if out.exists() and not holds_pack(out):
        raise HongbiError(f"--out: {out} exists and is not a pack; choose another name")
    folder, dropped = ModelFolder(arguments.model), Dropped()
    language = find_pack(arguments.l1, arguments.model) if arguments.l1 else None
    try:
        rows = [example for path in files for example in read_own(path, dropped, arguments.encoding)]
        examples = teacher.usable(rows, arguments.l1 and language_code(arguments.l1), dropped)
    finally:
        commands.report_dropped(dropped)
    print(f"{len(examples)} sentences, {sum(bool(example.edits) for example in examples)} with errors\n")

    with worker() as me:
        bench = Bench(arguments.model, me)
        path = language or start_of(folder)
        pack = load_pack(path, bench.weights_sha256, arguments.model) if path.exists() else None
        start = pack.weights if pack else bench.learner.blank(arguments.seed)
        taught = teacher.teach(bench, examples, start, pack if language else None, arguments.seed)
    lessons = Lessons(tuple(path.name for path in files), arguments.l1, arguments.encoding)
    save_pack(out, taught.pack, bench.weights_sha256, lessons)
    print(f"{taught.report}\n\nWrote {out}. To use it, give its path as --l1, or as the l1 setting.")


def _parser(command: str | None) -> argparse.ArgumentParser:
    if command == "teach":
        parser = argparse.ArgumentParser(description="Make a pack from your own corrected sentences.")
        parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="TSV, CSV or CGED XML")
        parser.add_argument("--out", type=Path, help=f"default: the first file's name with {PACK_SUFFIX}")
        parser.add_argument(
            "--l1", help="start from this language's pack, and leave out other languages' rows"
        )
        parser.add_argument("--encoding", help="of files that are not Unicode, such as gb18030 or big5")
    elif command == "metagec":
        parser = commands.parser("Measure MetaGEC's four methods, and draw its two curves.")
        parser.add_argument("--work", type=Path, default=Path("runs/metagec"), help=_WORK)
        metagec_command.add_options(parser)
    else:
        parser = commands.parser(__doc__)
        parser.epilog = "Commands, each with its own --help: teach, metagec."
        parser.add_argument("--work", type=Path, default=Path("runs/packs"), help=_WORK)
        parser.add_argument("--episodes", type=positive, default=200, help="default: %(default)s")
        parser.add_argument("--languages", nargs="+", choices=LANGUAGES, default=LANGUAGES, metavar="L1")
        parser.add_argument(
            "--passes", type=positive, default=2, help="of fine-tuning (default: %(default)s)"
        )
    if command != "metagec":
        parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--model", type=Path, metavar="DIR", help="default: the shipped model")
    parser.prog = f"python -m training.meta {command or ''}".strip()
    return parser


if __name__ == "__main__":
    mains = {"teach": teach, "metagec": metagec}
    name = sys.argv.pop(1) if sys.argv[1:] and sys.argv[1] in mains else None
    commands.run(mains[name] if name else build, _parser(name))
