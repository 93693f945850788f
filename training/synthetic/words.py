"""Wrong words of the kinds that learners reach for: a cousin of the right word, or half of it."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable

import jieba
import jieba.posseg

from server.text.scripts import is_han
from training.synthetic.classroom import Corruption

_COMMON = 4
_NAMES_AND_NUMBERS = ("nr", "ns", "nt", "nz", "m", "t")
_HALVED, _REVERSED = 0.17, 0.03
_SAME_CLASS = 6
"""How much likelier a cousin is when it has the right word's part of speech."""


class WordSlips:
    """A cousin shares a character with the word: 发现 for 发展. These teach the corrector whole words."""

    def __init__(self, texts: Iterable[str]) -> None:
        counts = Counter(word for text in texts for word in jieba.cut(text, HMM=False) if len(word) == 2)
        self._tags: dict[str, str] = jieba.posseg.dt.word_tag_tab
        self._counts = {
            word: count
            for word, count in counts.items()
            if count >= _COMMON
            and all(map(is_han, word))
            and not self._tags.get(word, "nz").startswith(_NAMES_AND_NUMBERS)
        }
        self._with_char = defaultdict(list)
        for word in self._counts:
            for char in dict.fromkeys(word):
                self._with_char[char].append(word)

    def __call__(self, text: str, rng: random.Random) -> Corruption | None:
        words = [token for token in jieba.tokenize(text, HMM=False) if token[0] in self._counts]
        if not words:
            return None
        word, start, end = rng.choices(words, [(self._counts[w] + 50) ** -0.3 for w, _, _ in words])[0]
        kind = rng.random()
        if kind < _HALVED:
            return Corruption(start, end, rng.choice(word))
        cousins = [other for char in word for other in self._with_char[char] if other != word]
        if kind < _HALVED + _REVERSED or not cousins:
            return Corruption(start, end, word[::-1])
        weights = [
            self._counts[other] ** 0.5 * (_SAME_CLASS if self._tags[other][0] == self._tags[word][0] else 1)
            for other in cousins
        ]
        return Corruption(start, end, rng.choices(cousins, weights)[0])
