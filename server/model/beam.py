"""Beam search for many spans at once."""

from collections.abc import Callable, Sequence

import numpy as np

from server.model.spans import Floats, Ints

Letters = tuple[int, ...]
Step = Callable[[Ints, Ints], Floats]
"""(each hypothesis's span, its letters so far, after a leading 0) -> the next letter's log-probabilities."""


def beam_search(
    step: Step,
    spans: int,
    *,
    width: int,
    max_letters: int,
    margin: float = np.inf,
    also: Sequence[Sequence[Letters]] = (),
) -> list[list[tuple[Letters, float]]]:
    """For each span, up to `width` non-empty results and their log-probabilities, best first.

    Letter 0 ends a result. A hypothesis more than `margin` behind its span's best is dropped.
    `also` holds, for each span, more results to score and return, however unlikely.
    """
    also = also or [()] * spans
    finished: list[dict[Letters, float]] = [{} for _ in range(spans)]
    alive: list[tuple[int, Letters, float]] = [(span, (), 0.0) for span in range(spans)]
    while alive:
        owners = np.array([span for span, _, _ in alive])
        scores = step(owners, np.array([(0, *letters) for _, letters, _ in alive]))
        likeliest = np.argpartition(scores[:, 1:], -width)[:, -width:] + 1
        grown: dict[int, dict[Letters, float]] = {}
        for (span, letters, score), row, choices in zip(alive, scores, likeliest.tolist(), strict=True):
            if letters:
                finished[span][letters] = score + float(row[0])
            if (done := len(letters)) < max_letters:
                choices += [each[done] for each in also[span] if each[:done] == letters != each]
                grown.setdefault(span, {}).update(((*letters, c), score + float(row[c])) for c in choices)
        alive = []
        for span, hypotheses in grown.items():
            kept = set(_best([*finished[span].items(), *hypotheses.items()], width, margin))
            alive += [
                (span, letters, score)
                for letters, score in hypotheses.items()
                if (letters, score) in kept or any(each[: len(letters)] == letters for each in also[span])
            ]
    results = []
    for found, wanted in zip(finished, also, strict=True):
        best = dict(_best(list(found.items()), width, margin))
        results.append(_best([each for each in found.items() if each[0] in best or each[0] in wanted]))
    return results


def _best(
    results: list[tuple[Letters, float]], width: int | None = None, margin: float = np.inf
) -> list[tuple[Letters, float]]:
    ranked = sorted(results, key=lambda result: (-result[1], result[0]))[:width]
    return [result for result in ranked if result[1] >= ranked[0][1] - margin]
