"""What the `python -m training...` commands share."""

import argparse
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from platformdirs import user_cache_path

from server import atomic
from server.errors import HongbiError
from training.corpora.example import Dropped
from training.corpora.sources import ensure_corpora
from training.corpora.splits import Corpora
from training.tables import table


def parser(description: str | None) -> argparse.ArgumentParser:
    result = argparse.ArgumentParser(description=description, allow_abbrev=False)
    result.add_argument(
        "--corpora",
        type=Path,
        default=user_cache_path("hongbi-corpora", appauthor=False),
        metavar="DIR",
        help="local copies of the public corpora; what is missing is downloaded (default: %(default)s)",
    )
    return result


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def corpora(arguments: argparse.Namespace) -> Corpora:
    return Corpora(ensure_corpora(arguments.corpora))


def report_dropped(dropped: Dropped) -> None:
    for reason, count in sorted((+dropped).items()):
        print(f"dropped {count:>6,}  {reason}")


def print_table(rows: Iterable[Sequence[str]]) -> None:
    """In Markdown, as the docs hold it. The first row is the header."""
    headings, *body = rows
    print(table(headings, body), flush=True)


def run(main: Callable[[argparse.Namespace], None], parser: argparse.ArgumentParser) -> None:
    try:
        main(parser.parse_args())
    except (HongbiError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)


def publish(report: str, path: Path) -> None:
    atomic.write(path, report.encode())
    print(f"{report}\nWrote {path}")
