"""Turns a recipe's phases into sentences."""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property

from server.kinds import CODES
from server.text.scripts import fold
from training.batches import as_read
from training.corpora.example import Example, apply_edits
from training.corpora.splits import Corpora
from training.recipes import Phase
from training.scoring import classroom
from training.synthetic.classroom import Corruption
from training.synthetic.drills import Drills
from training.synthetic.lessons import read_lessons, unlike
from training.synthetic.names import rename
from training.synthetic.noise import Confusions, Misspellings, swap_words
from training.synthetic.rewrite import corrupt_all, mask, mend
from training.synthetic.words import WordSlips

_DRILL_CHARS = range(5, 23)
Corrupter = Callable[[str, random.Random], Corruption | None]


class Curriculum:
    def __init__(self, corpora: Corpora, extra: list[Example]) -> None:
        self.corpora = corpora
        self.sources: dict[str, Callable[[], list[Example]]] = {
            "hsk": lambda: corpora.hsk_train,
            "tocfl": lambda: corpora.tocfl_train,
            "extra": lambda: extra,
            "lessons": lambda: self._lessons,
            "tatoeba": lambda: self._tatoeba,
            "wikipedia": lambda: corpora.wikipedia.train,
        }

    def examples(self, phase: Phase, rng: random.Random) -> Iterator[Example]:
        for portion in phase.portions:
            source = self.sources[portion.source]()
            whole, part = divmod(round(portion.passes * len(source)), len(source) or 1)
            for example in source * whole + rng.sample(source, part):
                if rng.random() < portion.mended:
                    example = mend(example, rng)
                if example.text and portion.corrupted and rng.random() < portion.corrupted:
                    example = self._corrupt(example, portion.crowding, rng)
                yield mask(as_read(example), portion.masked, rng) if portion.masked else as_read(example)
        if phase.drills:
            yield from map(as_read, self._drills.sample(phase.drills, rng))

    def _corrupt(self, example: Example, crowding: float, rng: random.Random) -> Example:
        count = 1 + sum(rng.random() < crowding for _ in example.text)
        corrupters = rng.choices(list(self._corrupters), list(self._corrupters.values()), k=count)
        return corrupt_all(example, filter(None, (corrupter(example.text, rng) for corrupter in corrupters)))

    @cached_property
    def _learners(self) -> list[Example]:
        return self.corpora.hsk_train + self.corpora.tocfl_train

    @cached_property
    def _tatoeba(self) -> list[Example]:
        rng = random.Random(0)
        return [rename(example, rng) for example in self.corpora.tatoeba.train]

    @cached_property
    def _lessons(self) -> list[Example]:
        corpora, written = self.corpora, read_lessons()
        scored = [each for part in ("dev", "test") for each in classroom.unseen(part, corpora)]
        held_out = [text for each in scored for text in (each.text, *each.references)]
        held_out += [fold(each.text) for each in corpora.tatoeba.dev + corpora.tatoeba.test]
        kept = unlike(written, held_out)
        corpora.dropped["lessons: nearly a held-out sentence"] += len(written) - len(kept)
        return corpora.for_training((each for lesson in kept for each in lesson.examples()), "lessons")

    @cached_property
    def _drills(self) -> Drills:
        corrected = [
            replace(example, text=apply_edits(example.text, example.edits), edits=())
            for example in self._learners
            if example.labelled == CODES and len(example.edits) < 2 and all(e.fixes for e in example.edits)
        ]
        return Drills([example for example in self._tatoeba + corrected if len(example.text) in _DRILL_CHARS])

    @cached_property
    def _corrupters(self) -> dict[Corrupter, float]:
        texts = (apply_edits(example.text, example.edits) for example in self._learners + self._tatoeba)
        return {
            self._drills: 0.2,
            Confusions(self._learners): 0.35,
            Misspellings(self.corpora.folder, self._learners): 0.22,
            WordSlips(texts): 0.17,
            swap_words: 0.06,
        }
