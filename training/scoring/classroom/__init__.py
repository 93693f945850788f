"""Short sentences with one classroom error each. They are model-written, apart from the generators."""

import csv
import re
from collections.abc import Callable
from pathlib import Path

from server.text.scripts import fold
from training.corpora.alignment import edits_between
from training.corpora.example import Example
from training.corpora.splits import Corpora
from training.synthetic.lessons import read_lessons


def load(part: str, corpora: Corpora, convert: Callable[[str], str] = str) -> list[Example]:
    """The rows to score: `unseen`, less those that stand inside a longer lesson."""
    lessons = "".join(f"\n{each.text}" for lesson in read_lessons() for each in lesson.examples())

    def is_taught(text: str) -> bool:
        words = re.escape(fold(text).rstrip("。？！"))
        return bool(re.search(f"{words}(?:(?![。？！])|(?<!\n{words}))", lessons))

    examples = unseen(part, corpora, convert)
    kept = [each for each in examples if not any(map(is_taught, (each.text, *each.references)))]
    corpora.dropped[f"classroom {part}: part of a lesson"] += len(examples) - len(kept)
    return kept


def unseen(part: str, corpora: Corpora, convert: Callable[[str], str] = str) -> list[Example]:
    """The rows that no training sentence equals. `essay` is the kind; the first reference is the twin."""
    rows = csv.DictReader(
        (Path(__file__).parent / f"{part}.tsv").read_text("utf-8").splitlines(), delimiter="\t"
    )
    examples = []
    for row in rows:
        wrong, *rights = map(convert, (row["wrong"], *row["right"].split("|")))
        examples.append(
            Example(wrong, tuple(edits_between(wrong, rights[0])), row["kind"], references=tuple(rights))
        )
    return corpora.unseen(examples, f"classroom {part}: a training sentence is the same")
