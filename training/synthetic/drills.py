"""Short sentences with one classroom error each, and their correct twins."""

import random
from collections import defaultdict

from training.corpora.example import Example
from training.synthetic.classroom import Corruption, corruptions
from training.synthetic.rewrite import corrupt, join

_FLATTENING = 0.45
"""A pattern's share is its number of hits to this power, so that rare patterns are drilled too."""
_TWIN_SHARE = 0.5
_JOINED_SHARE = 0.3
"""Without sentences of several errors, the taggers learn that one blatant error is the only one."""


class Drills:
    def __init__(self, correct: list[Example]) -> None:
        rng = random.Random(0)
        self._hits: dict[str, list[tuple[Example, Corruption]]] = defaultdict(list)
        for example in correct:
            for pattern, found in corruptions(example.text, rng).items():
                self._hits[pattern].append((example, rng.choice(found)))

    def sample(self, count: int, rng: random.Random) -> list[Example]:
        total = sum(len(hits) ** _FLATTENING for hits in self._hits.values())
        drills = []
        for hits in self._hits.values():
            share = round(count * len(hits) ** _FLATTENING / total)
            for example, error in rng.sample(hits, min(share, len(hits))):
                drills.append(corrupt(example, error.start, error.end, error.text))
                if rng.random() < _TWIN_SHARE:
                    drills.append(example)
        rng.shuffle(drills)
        joined: list[Example] = []
        for drill in drills:
            if joined and _ends_cleanly(joined[-1]) and rng.random() < _JOINED_SHARE:
                drill = join(joined.pop(), drill)
            joined.append(drill)
        return joined

    def __call__(self, text: str, rng: random.Random) -> Corruption | None:
        """One classroom error for any sentence."""
        found = corruptions(text, rng)
        weights = [(len(self._hits.get(pattern, ())) + 50) ** (_FLATTENING - 1) for pattern in found]
        return rng.choice(rng.choices(list(found.values()), weights)[0]) if found else None


def _ends_cleanly(example: Example) -> bool:
    return example.text.endswith("。") and all(edit.end < len(example.text) for edit in example.edits)
