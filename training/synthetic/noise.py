"""Errors that need no grammar: confusions counted in learners' text, wrong characters, swapped words."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import jieba

from server.text.scripts import fold, is_han
from training.corpora import sgml
from training.corpora.example import Edit, Example, apply_edits
from training.synthetic.classroom import Corruption

_LONGEST_KEY = 6
_FEWEST_CHANCES, _SMOOTHING = 4, 25
"""Rare contexts would only give a corrected sentence its own error back."""


class Confusions:
    """Repeats learners' errors in new sentences, where the same correct words stand."""

    def __init__(self, examples: list[Example]) -> None:
        made: dict[str, Counter[tuple[int, int, str]]] = defaultdict(Counter)
        for example in examples:
            for edit in example.edits:
                if edit.fixes:
                    wrong, right = example.text[edit.start : edit.end], edit.fixes[0]
                    for left, rest in _contexts(example.text, edit):
                        made[left + right + rest][len(left), len(left + right), wrong] += 1
        self._made = {key: errors for key, errors in made.items() if len(key) > 1}
        corrected = (apply_edits(example.text, example.edits) for example in examples)
        self._chances = Counter(key for text in corrected for _, key in self._keys_in(text))

    def __call__(self, text: str, rng: random.Random) -> Corruption | None:
        options = [
            (Corruption(at + start, at + end, wrong), count / (self._chances[key] + _SMOOTHING))
            for at, key in self._keys_in(text)
            if self._chances[key] >= _FEWEST_CHANCES
            for (start, end, wrong), count in self._made[key].items()
        ]
        return rng.choices(*zip(*options, strict=True))[0] if options else None

    def _keys_in(self, text: str) -> Iterable[tuple[int, str]]:
        for at in range(len(text)):
            for end in range(at + 2, min(at + _LONGEST_KEY, len(text)) + 1):
                if text[at:end] in self._made:
                    yield at, text[at:end]


def _contexts(text: str, edit: Edit) -> list[tuple[str, str]]:
    """A whole word is its own context; a single character or a gap needs neighbours."""
    before, after = text[: edit.start], text[edit.end :]
    if edit.code in "RM":
        return [(before[-1:], after[:1]), (before[-2:], ""), ("", after[:2])]
    return [("", "")] if len(edit.fixes[0]) > 1 else [(before[-1:], ""), ("", after[:1])]


class Misspellings:
    """Swaps a character for a common one that SIGHAN lists as sounding or looking alike."""

    def __init__(self, folder: Path, examples: list[Example]) -> None:
        self._counts = Counter(char for example in examples for char in example.text if is_han(char))
        lists = folder / "sighan/Bakeoff2013_CharacterSet_Similar"
        sounds, shapes = (
            {row[0]: row for row in (fold(line).split(mark) for line in sgml.load(path).splitlines())}
            for path, mark in ((Path(f"{lists}Pronunciation.txt"), "\t"), (Path(f"{lists}Shape.txt"), ","))
        )
        self._alike: dict[str, dict[str, float]] = {}
        for char in self._counts:
            same_tone, other_tone = [*sounds.get(char, [""])[1:3], "", ""][:2]
            shape = "".join(shapes.get(char, [""])[1:])
            likeness = {
                other: (3 * (other in same_tone) + (other in other_tone) + 0.3) * (4 if other in shape else 1)
                for other in same_tone + other_tone + shape
            }
            weights = {c: w * self._counts[c] ** 0.5 for c, w in likeness.items() if self._counts[c] >= 10}
            self._alike[char] = {
                c: w for c, w in weights.items() if c != char and not {c, char} <= set("他她它")
            }

    def __call__(self, text: str, rng: random.Random) -> Corruption | None:
        places = [at for at, char in enumerate(text) if self._alike.get(char)]
        if not places:
            return None
        at = rng.choices(places, [(self._counts[text[at]] + 100) ** -0.4 for at in places])[0]
        alike = self._alike[text[at]]
        return Corruption(at, at + 1, rng.choices(list(alike), list(alike.values()))[0])


def swap_words(text: str, rng: random.Random) -> Corruption | None:
    """Moves a word past the next one to three."""
    words = list(jieba.tokenize(text, HMM=False))
    at, count = rng.randrange(len(words)), rng.choice((2, 2, 3, 3, 4))
    run = words[at : at + count]
    start, end = run[0][1], run[-1][2]
    if len(run) < 2 or not all(map(is_han, text[start:end])):
        return None
    pivot = rng.choice((run[1][1], run[-1][1]))
    return Corruption(start, end, text[pivot:end] + text[start:pivot])
