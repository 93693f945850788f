"""Counts the tables that `server.model.usage` reads."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from importlib.resources import files

import numpy as np
from pypinyin import Style, pinyin
from safetensors.numpy import save

from server.model.tokens import read
from server.model.usage import EDGE, Mistakes, run_keys
from server.text.scripts import fold, is_han
from training.corpora import sgml
from training.corpora.example import Example, apply_edits
from training.corpora.splits import Corpora

_COMMON = 8
_LONGEST_MISTAKE = 4
_FEWEST_RUNS = 2
_COMMON_WORD, _DICTIONARY_SHARE = 30, 1 / 30
"""jieba's dictionary counts about thirty times as much text as we have."""
_SLURS = {"zh": "z", "ch": "c", "sh": "s", "ng": "n", "v": "u"}


def usage_tables(corpora: Corpora, alphabet: list[str]) -> bytes:
    learners = corpora.hsk_train + corpora.tocfl_train
    examples = learners + corpora.tatoeba.train + corpora.wikipedia.train
    text = "".join(EDGE + read(apply_edits(example.text, example.edits)).text for example in examples)
    keys, counts = _runs(text)
    tables = {
        "characters": len(text),
        "mistakes": count_mistakes(learners),
        "alike": _alike(corpora, alphabet),
    }
    metadata = {"hongbi": json.dumps(tables, ensure_ascii=False, separators=(",", ":"))}
    return save({"keys": keys, "counts": np.sqrt(counts).astype(np.float16)}, metadata)  # roots fit 16 bits


def _runs(text: str) -> tuple[np.ndarray, np.ndarray]:
    """Sorted keys and their counts, in the text and within the dictionary's words."""
    entries = (line.split() for line in (files("jieba") / "dict.txt").read_text("utf-8").splitlines())
    words = {word: int(count) for word, count, _ in entries if len(word) > 1 and int(count) >= _COMMON_WORD}
    of_words = run_keys("".join(words))
    shares = np.concatenate([[max(n * _DICTIONARY_SHARE, _FEWEST_RUNS)] * len(w) for w, n in words.items()])
    within = np.concatenate([np.arange(len(word)) for word in words]) >= np.arange(len(of_words))[:, None]
    of_text = run_keys(text).ravel()
    keys, places = np.unique(np.concatenate([of_text, of_words.ravel()]), return_inverse=True)
    counts = np.bincount(places, np.concatenate([np.ones(len(of_text)), (shares * within).ravel()]))
    return keys[counts >= _FEWEST_RUNS], counts[counts >= _FEWEST_RUNS]


def count_mistakes(examples: Iterable[Example]) -> Mistakes:
    pairs = Counter(
        (example.text[edit.start : edit.end], edit.fixes[0])
        for example in examples
        for edit in example.edits
        if edit.code != "W" and edit.fixes
    )
    mistakes: Mistakes = defaultdict(dict)
    for (wrong, right), count in pairs.most_common():
        if max(len(wrong), len(right)) <= _LONGEST_MISTAKE and all(map(is_han, wrong + right)):
            mistakes[wrong][right] = count
    return mistakes


def _alike(corpora: Corpora, alphabet: list[str]) -> dict[str, list[str]]:
    """For each letter: the common characters with its sound, with a close sound, and with its look."""
    examples = corpora.hsk_train + corpora.tocfl_train + corpora.tatoeba.train
    counts = Counter(char for example in examples for char in example.text)
    letters = [char for char in alphabet if is_han(char)]
    sounds = {char: set(pinyin(char, Style.NORMAL, heteronym=True)[0][:2]) for char in letters}
    slurred = {char: set(map(_slur, sounds[char])) for char in letters}

    looks = defaultdict(set)
    shapes = sgml.load(corpora.folder / "sighan/Bakeoff2013_CharacterSet_SimilarShape.txt")
    for line in shapes.splitlines():
        char, *others = map(fold, line.replace(",", ""))
        for other in others:
            looks[char].add(other)
            looks[other].add(char)

    table = {}
    common = [char for char in letters if counts[char] >= _COMMON]
    for char in letters:
        others = [other for other in common if other != char]
        close = [other for other in others if not slurred[char].isdisjoint(slurred[other])]
        same = [other for other in close if not sounds[char].isdisjoint(sounds[other])]
        table[char] = ["".join(same), "".join(close), "".join(filter(looks[char].__contains__, others))]
    return table


def _slur(syllable: str) -> str:
    for sound, slurred in _SLURS.items():
        syllable = syllable.replace(sound, slurred)
    return syllable.translate(str.maketrans("pktqc", "bgdjz"))  # learners often miss aspiration
