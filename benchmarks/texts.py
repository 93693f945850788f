"""Learners' text that the model was neither trained nor tuned on. No sentence is handed out twice."""

import random

from server.text.scripts import fold
from training.corpora.example import Example
from training.corpora.splits import Corpora


class Texts:
    def __init__(self, corpora: Corpora) -> None:
        tasks = corpora.l1_tasks.values()
        unused = {fold(example.text): example for task in tasks for example in task.train + task.test}
        self._left = [
            Example(text, example.edits)
            for text, example in unused.items()
            if text.endswith(("。", "！", "？"))
        ]
        random.Random(0).shuffle(self._left)

    def examples(self, characters: int) -> list[Example]:
        taken = []
        while characters > 0:
            taken.append(self._left.pop())
            characters -= len(taken[-1].text)
        return taken

    def paragraphs(self, characters: int) -> list[str]:
        sentences = [example.text for example in self.examples(characters)]
        return ["".join(sentences[at : at + 3]) for at in range(0, len(sentences), 3)]

    def sentences(self, count: int, length: int, *, wrong: bool = False) -> list[str]:
        taken = [e for e in self._left if (e.edits or not wrong) and abs(len(e.text) - length) <= 2][:count]
        self._left = [example for example in self._left if example not in taken]
        return [example.text for example in taken]
