"""Changes to an example's text that keep its labels true."""

import random
from collections.abc import Iterable
from dataclasses import replace

from server.model.tokens import GAP
from training.corpora.alignment import classify
from training.corpora.example import Edit, Example
from training.synthetic.classroom import Corruption

_CLEARANCE_CHARS = 2


def mend(example: Example, rng: random.Random) -> Example:
    """Put all of the errors right or, half of the time, only some."""
    share = rng.choice((1, 0.5))
    for edit in reversed(example.edits):
        others = tuple(other for other in example.edits if other != edit)
        if edit.fixes and rng.random() < share and not any(map(edit.collides, others)):
            example = _splice(replace(example, edits=others), edit.start, edit.end, edit.fixes[0])
    return example


def corrupt(example: Example, start: int, end: int, wrong: str) -> Example:
    """Write `wrong` over a correct stretch and label it, unless a real error is too near."""
    near = Edit(start - _CLEARANCE_CHARS, end + _CLEARANCE_CHARS, "S")
    right = example.text[start:end]
    if wrong == right or right == example.text or any(map(near.collides, example.edits)):
        return example
    spliced = _splice(example, start, end, wrong)
    edit = Edit(start, start + len(wrong), classify(wrong, right), (right,))
    return replace(spliced, edits=tuple(sorted([*spliced.edits, edit])))


def corrupt_all(example: Example, errors: Iterable[Corruption]) -> Example:
    """`errors` were each made for the text as it stands. Of two that are too near, the later one stays."""
    untouched = len(example.text) + _CLEARANCE_CHARS
    for error in sorted(errors, key=lambda error: -error.start):
        if error.end + _CLEARANCE_CHARS <= untouched:
            example, untouched = corrupt(example, error.start, error.end, error.text), error.start
    return example


def join(first: Example, second: Example) -> Example:
    """Two sentences as the clauses of one. The first must end in a full stop that no error touches."""
    moved = (edit.shifted(len(first.text)) for edit in second.edits)
    return replace(first, text=f"{first.text[:-1]}，{second.text}", edits=(*first.edits, *moved))


def mask(example: Example, share: float, rng: random.Random) -> Example:
    """Hide some correct characters, so that a sentence seen before cannot simply be recalled."""
    wrong = {at for edit in example.edits for at in range(edit.start, edit.end)}
    text = "".join(
        GAP if at not in wrong and rng.random() < share else c for at, c in enumerate(example.text)
    )
    return replace(example, text=text)


def _splice(example: Example, start: int, end: int, text: str) -> Example:
    growth = len(text) - (end - start)
    edits = tuple(edit.shifted(growth) if edit.start >= end else edit for edit in example.edits)
    return replace(example, text=example.text[:start] + text + example.text[end:], edits=edits)
