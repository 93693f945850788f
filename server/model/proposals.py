"""The first pass: where a sentence may be wrong, and the edits that could put it right."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from server.kinds import CODES, Code
from server.model.beam import beam_search
from server.model.guards import may_flag
from server.model.packs import Pack
from server.model.sessions import Session, same_length_batches
from server.model.spans import MAX_FIX_CHARS, Floats, Ints, Span, crf_spans, windows
from server.model.tokens import Vocabulary
from server.model.usage import Usage

_FAINTEST_SPAN = 0.01
_MOST_SPANS, _SPAN_MARGIN = 3, 0.25
"""A place is tried with a few spans, each at least this share as likely as the first."""
_BEAM_WIDTH, _BEAM_MARGIN = 4, 3.5
_SPANS_AT_ONCE = 64


class Option(NamedTuple):
    start: int
    end: int
    code: Code
    fix: str

    def apply(self, text: str) -> str:
        return text[: self.start] + self.fix + text[self.end :]


@dataclass(eq=False)
class Proposal:
    sentence: int
    text: str
    spans: list[Span]
    """Views of one error, the likeliest first."""
    nearby: float
    """The summed probability of all spans, of any type, that compete for this place."""
    elsewhere: float
    """The same for the rest of the sentence."""
    fixes: dict[Span, dict[str, float]] = field(default_factory=dict)
    """Each span's replacements, with their log-probabilities."""


class _Unwritten(NamedTuple):
    proposal: Proposal
    span: Span
    window: Floats
    roles: Ints


class Proposer:
    def __init__(self, graphs: Path, usage: Usage, provider: str | None, threads: int | None) -> None:
        self.vocabulary, self.usage = Vocabulary(graphs / "vocab.txt"), usage
        self.encoder = Session(graphs / "encoder.onnx", provider, threads)
        # Waking another thread costs these two more than it saves.
        self.tagger = Session(graphs / "tagger.onnx", provider, 1)
        self.corrector = Session(graphs / "corrector.onnx", provider, 1)
        self.transitions = load_file(graphs / "crfs.safetensors")["transitions"]

    def propose(self, texts: Sequence[str], floor: float, pack: Pack | None = None) -> list[Proposal]:
        """Proposals that do not conflict, where the probability nearby reaches `floor`."""
        proposals: list[Proposal] = []
        unwritten: list[_Unwritten] = []
        for batch in same_length_batches(texts):
            states, spans, pivots = self.tag([texts[index] for index in batch], pack)
            lengths = np.full(len(batch), states.shape[1])
            for row, index in enumerate(batch):
                for proposal in _choose(index, texts[index], spans[row], floor):
                    proposals.append(proposal)
                    for span in proposal.spans:
                        if span.code == "R":
                            proposal.fixes[span] = {"": 0.0}
                        elif span.code == "W":
                            place = slice(span.start, span.end)
                            proposal.fixes[span] = _reorderings(texts[index][place], pivots[row, place])
                        else:
                            tokens, roles = windows(np.array([[row, span.start, span.end]]), lengths)
                            unwritten.append(_Unwritten(proposal, span, states[row, tokens[0]], roles[0]))
            if len(unwritten) >= _SPANS_AT_ONCE:
                self._write_fixes(unwritten, pack)
                unwritten = []
        if unwritten:
            self._write_fixes(unwritten, pack)
        return proposals

    def tag(self, texts: Sequence[str], pack: Pack | None) -> tuple[Floats, list[list[Span]], Floats]:
        """For texts of one length: the encoder's states, each text's spans, and the pivot scores."""
        states = self.encoder(ids=self.vocabulary.encode(texts))
        scores = self.tagger(states=pack.adapt("tagger", states) if pack else states)
        emissions = scores[..., :-1].reshape(*scores.shape[:2], len(CODES), -1)
        spans: list[list[Span]] = [[] for _ in texts]
        for span in crf_spans(
            emissions, self.transitions, np.full(len(texts), scores.shape[1]), _FAINTEST_SPAN
        ):
            spans[span.row].append(span)
        return states, spans, scores[:, 1:, -1]

    def spans(self, texts: Sequence[str], pack: Pack | None) -> list[list[Span]]:
        """For texts of any length."""
        found: dict[int, list[Span]] = {}
        for batch in same_length_batches(texts):
            found.update(zip(batch, self.tag([texts[index] for index in batch], pack)[1], strict=True))
        return [found[index] for index in range(len(texts))]

    def _write_fixes(self, unwritten: list[_Unwritten], pack: Pack | None) -> None:
        window, roles = np.stack([u.window for u in unwritten]), np.stack([u.roles for u in unwritten])
        if pack:
            window = pack.adapt("corrector", window)

        def step(spans: Ints, written: Ints) -> Floats:
            active, owners = np.unique(spans, return_inverse=True)
            return self.corrector(window=window[active], roles=roles[active], owners=owners, written=written)

        wanted = [list(self._suggest(each.proposal.text, each.span)) for each in unwritten]
        beams = beam_search(
            step, len(wanted), width=_BEAM_WIDTH, max_letters=MAX_FIX_CHARS, margin=_BEAM_MARGIN, also=wanted
        )
        alphabet = self.vocabulary.alphabet
        for each, beam in zip(unwritten, beams, strict=True):
            each.proposal.fixes[each.span] = {
                "".join(alphabet[letter] for letter in letters): score for letters, score in beam
            }

    def _suggest(self, text: str, span: Span) -> Iterator[tuple[int, ...]]:
        letters = self.vocabulary.letters
        for fix in self.usage.suggest(text[: span.start], text[span.start : span.end], text[span.end :]):
            if all(char in letters for char in fix):
                yield tuple(letters[char] for char in fix)


def compete(a: Span | Option, b: Span | Option) -> bool:
    """Whether two spans overlap or touch. Such pairs are nearly always two views of one error."""
    return a.start <= b.end and b.start <= a.end


def mass(spans: Sequence[Span], place: Span | Option) -> float:
    """The summed probability of the spans that compete for a place."""
    return sum(span.probability for span in spans if compete(span, place))


def _choose(sentence: int, text: str, spans: list[Span], floor: float) -> Iterator[Proposal]:
    """One decision across the four taggers: the likeliest span takes a place, and close rivals join it.

    Places are made without regard to `floor`, so that every level sees the same ones.
    """
    total = sum(span.probability for span in spans)
    places: list[list[Span]] = []
    for span in sorted(spans, key=lambda span: -span.probability) if total >= floor else ():
        match [place for place in places if any(compete(span, other) for other in place)]:
            case []:
                places.append([span])
            case [[first, *_] as place] if len(place) < _MOST_SPANS and compete(span, first):
                if span.probability >= _SPAN_MARGIN * first.probability:
                    place.append(span)
    for place in places:
        if (nearby := mass(spans, place[0])) >= floor and may_flag(text, place[0]):
            allowed = [span for span in place if may_flag(text, span)]
            yield Proposal(sentence, text, allowed, nearby, total - nearby)


def _reorderings(text: str, pivots: Floats) -> dict[str, float]:
    """The span with its two parts swapped, at each likely place."""
    scores = pivots[1:] - np.logaddexp.reduce(pivots[1:])
    swaps = {text[k + 1 :] + text[: k + 1]: float(scores[k]) for k in np.argsort(scores)[-3:].tolist()}
    return {fix: score for fix, score in swaps.items() if fix[0] not in "，、" and fix[-1] not in "，、"}
