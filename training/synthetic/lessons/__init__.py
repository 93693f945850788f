"""Model-written classroom sentences. A slot `[right|wrong|wrong]` holds learners' errors."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

from rapidfuzz import fuzz, process

from training.corpora.example import Example
from training.synthetic.classroom import Corruption
from training.synthetic.rewrite import corrupt_all

_SLOT = re.compile(r"\[(.*?)\]")
_NEARLY_THE_SAME = 80
"""Percent. A model writes much the same textbook sentences each time that it is asked."""


@dataclass(frozen=True)
class Lesson:
    correct: Example
    slots: tuple[tuple[Corruption, ...], ...]

    def examples(self) -> list[Example]:
        """The correct sentence, one for each error, and one that is wrong in every slot."""
        together = [[slot[0] for slot in self.slots]] if len(self.slots) > 1 else []
        alone = ([error] for slot in self.slots for error in slot)
        return [corrupt_all(self.correct, errors) for errors in ([], *alone, *together)]


def parse(line: str) -> Lesson:
    text, slots = "", []
    for index, part in enumerate(_SLOT.split(line)):
        right, *wrongs = part.split("|")
        if index % 2:
            slots.append(tuple(Corruption(len(text), len(text) + len(right), wrong) for wrong in wrongs))
        text += right
    return Lesson(Example(text), tuple(slots))


def read_lessons() -> list[Lesson]:
    paths = sorted((path for path in files(__name__).iterdir() if path.name.endswith(".txt")), key=str)
    lines = (line for path in paths for line in path.read_text("utf-8").splitlines())
    return [parse(line) for line in lines if line and not line.startswith("#")]


def unlike(lessons: Sequence[Lesson], held_out: Sequence[str]) -> list[Lesson]:
    """Those whose correct sentence is not nearly one of `held_out`."""
    likeness = process.cdist([lesson.correct.text for lesson in lessons], held_out, scorer=fuzz.ratio)
    return [lesson for lesson, most in zip(lessons, likeness.max(1), strict=True) if most < _NEARLY_THE_SAME]
