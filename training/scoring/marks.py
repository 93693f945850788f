"""Whether a checker's edit agrees with an example's marked errors."""

from typing import NamedTuple

from server.text.scripts import fold
from training.corpora.alignment import edits_between
from training.corpora.example import Edit, Example, apply_edits
from training.scoring.m2 import references_of


class Marks(NamedTuple):
    near: bool
    exact: bool
    fixed: bool


def marks_of(edit: Edit, example: Example) -> Marks:
    fixed = fixes_it(edit, example)
    return Marks(fixed or is_near(edit, example), is_exact(edit, example), fixed)


def is_near(edit: Edit, example: Example) -> bool:
    """Within a character of a marked error."""
    return any(edit.start <= mark.end + 1 and mark.start <= edit.end + 1 for mark in example.edits)


def is_exact(edit: Edit, example: Example) -> bool:
    return any((edit.start, edit.end, edit.code) == (m.start, m.end, m.code) for m in example.edits)


def fixes_it(edit: Edit, example: Example) -> bool:
    """Whether the first fix makes a change that a marked error, or a reference, makes too."""
    if not example.edits:
        return False
    source, fixed = fold(example.text), fold(apply_edits(example.text, [edit]))
    for mark in example.edits:
        if any(
            fold(example.text[: mark.start] + fix + example.text[mark.end :]) == fixed for fix in mark.fixes
        ):
            return True
    made = set(edits_between(source, fixed))
    return bool(made) and any(
        made <= set(edits_between(source, fold(text))) for text in references_of(example)
    )
