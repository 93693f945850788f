"""What was counted in the training text: runs of characters, learners' wrong words, and look-alikes."""

import json
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from server.errors import HongbiError
from server.model.folder import ModelFolder

ORDER = 3
"""The longest run that is counted."""
EDGE = "^" * (ORDER - 1)
"""Stands before a sentence."""

_TRUST = (60, 12)
"""How often one character, and two, must have been seen for what follows them to count for half."""
_SUGGESTED_ALIKE, _SUGGESTED_WORDS = 3, 2
_LONGEST_MISSPELT = 4
_MIX = np.uint64(0x9E3779B97F4A7C15)

Mistakes = dict[str, dict[str, int]]
"""For what learners wrote, how often each replacement put it right; the commonest first. Either may be ""."""


def run_keys(text: str) -> NDArray[np.uint32]:
    """[ORDER, characters]: hashes of the runs of one, two and three characters that end at each place."""
    points = np.frombuffer((EDGE + text).encode("utf-32-le", "replace"), np.uint32).astype(np.uint64)
    run, keys = np.zeros(len(text), np.uint64), []
    for back in range(ORDER):
        run = run << np.uint64(21) | points[len(EDGE) - back : len(points) - back]
        keys.append((run ^ run >> np.uint64(29)) * _MIX >> np.uint64(32))
    return np.stack(keys).astype(np.uint32)


class Usage:
    def __init__(self, folder: ModelFolder) -> None:
        try:
            with safe_open(folder.usage, "np") as file:
                self._keys, self._counts = file.get_tensor("keys"), file.get_tensor("counts")
                tables = json.loads(file.metadata()["hongbi"])
        except (OSError, SafetensorError) as error:
            raise HongbiError(
                f"{folder.usage} is missing or damaged; install or calibrate the model again"
            ) from error
        self._characters: int = tables["characters"]
        self.mistakes: Mistakes = tables["mistakes"]
        self._alike: dict[str, list[str]] = tables["alike"]
        """For a character, those that sound the same, that sound close, and that look like it."""

    def fluency(self, before: str, middles: Sequence[str], after: str) -> NDArray[np.float64]:
        """The log-probability of each middle, and of the characters that depend on it."""
        texts = [(EDGE + before)[-len(EDGE) :] + middle + after[: len(EDGE)] + "^" for middle in middles]
        ones, twos, threes = self._look_up("".join(texts))
        likely = (ones + 0.5) / self._characters
        for runs, contexts, trust in zip((twos, threes), (ones, twos), _TRUST, strict=True):
            likely = (runs + trust * likely) / (np.roll(contexts, 1) + trust)
        sums, lengths = np.log(likely).cumsum(), np.array([len(text) for text in texts])
        ends = lengths.cumsum()
        return sums[ends - 2] - sums[ends - lengths + len(EDGE) - 1]

    def rarest(self, text: str) -> float:
        """The count of the text's rarest character."""
        return float(self._look_up(text)[0].min())

    def made(self, wrong: str, right: str) -> tuple[int, int]:
        """How often learners' `wrong` was changed to `right`, and to anything."""
        fixes = self.mistakes.get(wrong, {})
        return fixes.get(right, 0), sum(fixes.values())

    def likeness(self, wrong: str, right: str) -> list[bool]:
        """Whether the characters that differ all sound the same, sound close, and look alike."""
        changes = [(one, other) for one, other in zip(wrong, right, strict=False) if one != other]
        return [
            len(wrong) == len(right)
            and all(one in self._alike and other in self._alike[one][kind] for one, other in changes)
            for kind in range(3)
        ]

    def suggest(self, before: str, wrong: str, after: str) -> list[str]:
        """What the writer may have meant: other learners' corrections, and the best-fitting look-alikes."""
        respelt = [
            wrong[:at] + other + wrong[at + 1 :]
            for at, char in enumerate(wrong if len(wrong) <= _LONGEST_MISSPELT else "")
            for other in dict.fromkeys("".join(self._alike.get(char, ())))
        ]
        ranked = np.argsort(-self.fluency(before, respelt, after), kind="stable").tolist() if respelt else []
        words = [fix for fix in self.mistakes.get(wrong, ()) if wrong and fix][:_SUGGESTED_WORDS]
        return words + [respelt[index] for index in ranked[:_SUGGESTED_ALIKE]]

    def _look_up(self, text: str) -> NDArray[np.float64]:
        keys = run_keys(text)
        places = np.searchsorted(self._keys, keys) % len(self._keys)
        return np.where(self._keys[places] == keys, self._counts[places], 0).astype(np.float64) ** 2
