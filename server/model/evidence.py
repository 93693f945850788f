"""A proposal's edits, with the features that the judge weighs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import log, log1p

import numpy as np

from server.kinds import CODES
from server.model.proposals import Option, Proposal
from server.model.usage import Usage

_LEAST = -16.0
_MOST_FLUENCY = 15


@dataclass(frozen=True)
class Evidence:
    proposal: Proposal
    place: list[float]
    """Features of the place."""
    options: list[Option]
    merits: list[list[float]]
    """Features of each option."""


def gather(proposals: Iterable[Proposal], usage: Usage) -> Iterator[Evidence]:
    """For each proposal that has an edit to offer."""
    for proposal in proposals:
        if weighed := _distinct(proposal):
            text, first = proposal.text, proposal.spans[0]
            start, end = min(each.start for each in weighed), max(each.end for each in weighed)
            middles = [text[start : each.start] + each.fix + text[each.end : end] for each in weighed]
            as_written, *mended = usage.fluency(text[:start], [text[start:end], *middles], text[end:])
            gains = np.clip(np.array(mended) - as_written, -_MOST_FLUENCY, _MOST_FLUENCY).tolist()
            merits = [
                [*scores, gain, *_kind_of_edit(text[option.start : option.end], option, usage)]
                for (option, scores), gain in zip(weighed.items(), gains, strict=True)
            ]
            place = [
                _log_odds(first.probability),
                log(proposal.nearby),
                log(proposal.elsewhere + 0.05),
                log(len(text)),
                as_written / (end - start + 2),
                log1p(usage.rarest(text[max(first.start - 1, 0) : first.end + 1])),
            ]
            yield Evidence(proposal, place, list(weighed), merits)


def _log_odds(probability: float) -> float:
    return log((probability + 0.005) / (1.005 - probability))


def _distinct(proposal: Proposal) -> dict[Option, list[float]]:
    """Edits that give one text are one option, on the likeliest of their spans.

    Each has the log-probability of that text, and of its span.
    """
    by_result: dict[str, tuple[Option, list[float]]] = {}
    for span in proposal.spans:
        of_span = log(span.probability)
        for fix, score in proposal.fixes[span].items():
            option = Option(span.start, span.end, span.code, fix)
            _, scores = by_result.setdefault(option.apply(proposal.text), (option, [_LEAST, of_span]))
            scores[0] = float(np.logaddexp(scores[0], of_span + score))
    by_result.pop(proposal.text, None)
    return dict(by_result.values())


def _kind_of_edit(wrong: str, option: Option, usage: Usage) -> list[float]:
    times, out_of = usage.made(wrong, option.fix)
    return [
        *(option.code == code for code in CODES),
        len(option.fix) - len(wrong),
        log1p(len(wrong)),
        option.code == "S" and len(option.fix) == len(wrong),
        option.code == "S" and bool(set(option.fix) & set(wrong)),
        log1p(times),
        times / (out_of + 1),
        *usage.likeness(wrong, option.fix),
    ]
