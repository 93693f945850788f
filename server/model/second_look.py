"""Make an edit, and tag again. This finds fixes that do not help, and flags that another fix settles."""

from collections.abc import Iterator, Sequence

from server.kinds import Code
from server.model.packs import Pack
from server.model.proposals import Option, Proposal, Proposer, mass

BEYOND_DOUBT = 0.55
"""Fixes that are this sure seldom fail a trial, which costs more than all else about a flag."""

_WINDOW_CHARS, _LEAST_CONTEXT_CHARS = 18, 5
_STILL_WRONG, _UNDOING = 0.6, 0.25
_OPPOSITES: dict[Code, Code] = {"R": "M", "M": "R", "S": "S", "W": "W"}
_COLLAPSE = 0.25

Trial = tuple[Option, Proposal]
Contest = tuple[Option, Sequence[Proposal]]
"""A sentence's surest edit, and its other proposals."""


def unmended(trials: Sequence[Trial], proposer: Proposer, pack: Pack | None) -> Iterator[Proposal]:
    """Those where the taggers still object after the edit, or ask for its opposite."""
    windows = [_window(proposal.text, option) for option, proposal in trials]
    tagged = proposer.spans([text for text, _ in windows], pack)
    for (_, proposal), (_, made), spans in zip(trials, windows, tagged, strict=True):
        opposite = (made.start, made.end, _OPPOSITES[made.code])
        undone = any((s.start, s.end, s.code) == opposite and s.probability > _UNDOING for s in spans)
        if undone or mass(spans, made) > _STILL_WRONG:
            yield proposal


def settled(contests: Sequence[Contest], proposer: Proposer, pack: Pack | None) -> Iterator[Proposal]:
    """The other proposals that the taggers give up after the surest edit, such as half of 虽然…所以."""
    mended = [surest.apply(others[0].text) for surest, others in contests]
    for (surest, others), found in zip(contests, proposer.spans(mended, pack), strict=True):
        for other in others:
            span = other.spans[0]
            shift = (len(surest.fix) - (surest.end - surest.start)) * (span.start > surest.start)
            moved = span._replace(start=span.start + shift, end=span.end + shift)
            if mass(found, moved) < _COLLAPSE * other.nearby:
                yield other


def _window(text: str, option: Option) -> tuple[str, Option]:
    """The edited text around the fix, and the fix's place in it. Windows of one length share a batch."""
    edited, size = option.apply(text), max(_WINDOW_CHARS, len(option.fix) + 2 * _LEAST_CONTEXT_CHARS)
    first = max(min(option.start - (size - len(option.fix)) // 2, len(edited) - size), 0)
    start = option.start - first
    return edited[first : first + size], option._replace(start=start, end=start + len(option.fix))
