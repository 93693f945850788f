"""Ranks a proposal's edits and turns its evidence into probabilities, with weights fitted on dev data."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from server.errors import HongbiError
from server.kinds import Level
from server.model.evidence import Evidence
from server.model.folder import ModelFolder
from server.model.packs import Pack, edit_key
from server.model.proposals import Option

_MAX_FIXES = 3
_RIVAL_MARGIN = 2.3
"""A later fix is shown only if it is at least a tenth as likely as the first."""

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Verdict:
    best: Option
    fixes: tuple[str, ...]
    """The best edit's fix, then others for the same span."""
    confidence: float
    """That a teacher would mark an error within a character of here."""
    fix_confidence: float
    """That the best edit is one that the teacher would make."""
    span_confidence: float
    """The share of `confidence` that falls on exactly the best edit's span and type."""


def shown(verdict: Verdict, level: Level, thresholds: dict[str, float]) -> bool:
    """`thorough` looks for exact spans, and is alone in showing a flag whose fix is a mere guess."""
    if level == "thorough":
        return verdict.span_confidence >= thresholds[level] or verdict.confidence >= thresholds["balanced"]
    return verdict.confidence >= thresholds[level] and verdict.fix_confidence >= thresholds["usable"]


def rank(evidence: Evidence, weights: Array, priors: Array | float = 0.0) -> tuple[list[Option], list[float]]:
    """The edits worth showing, best first, and the features of the place with the best of them."""
    scores = (np.array(evidence.merits) * weights).sum(1) + priors
    scores -= np.logaddexp.reduce(scores)
    order = np.argsort(-scores, kind="stable").tolist()
    best = order[0]
    options = [evidence.options[index] for index in order if scores[index] >= scores[best] - _RIVAL_MARGIN]
    return options, [*evidence.place, *evidence.merits[best], scores[best]]


class Judge:
    def __init__(self, calibration: dict[str, Any]) -> None:
        self._weights = {name: np.array(weight) for name, weight in calibration["weights"].items()}
        self.thresholds: dict[str, float] = calibration["thresholds"]
        """For each level; and on the fix's confidence, for "usable" and "safe"."""
        self.floors: dict[Level, float] = calibration["floors"]
        """For each level, the taggers' probability below which a place is not worth writing fixes for."""

    @staticmethod
    def load(folder: ModelFolder) -> "Judge":
        try:
            calibration = json.loads(folder.calibration.read_bytes())
            if calibration["weights_sha256"] != folder.read_config()[1]:
                raise ValueError("it was fitted to other weights")
            return Judge(calibration)
        except (OSError, ValueError, KeyError) as error:
            raise HongbiError(
                f"{folder.path} is not calibrated: run `python -m training.calibrate` on it"
            ) from error

    def __call__(self, evidence: Evidence, pack: Pack | None = None) -> Verdict:
        w, proposal = self._weights, evidence.proposal
        known = pack.priors if pack else {}
        priors = {
            o: known.get(edit_key(proposal.text[o.start : o.end], o.fix), 0.0) for o in evidence.options
        }
        options, features = rank(evidence, w["merits"], np.array([*priors.values()]))
        x = (np.array(features) - w["mean"]) / w["scale"]
        log_odds = w["direct"] @ x + w["output"] @ np.tanh(w["hidden"] @ x + w["hidden_bias"]) + w["bias"]
        best = options[0]
        here, fix_if_here = 1 / (1 + np.exp(-log_odds - priors[best]))
        fixes = tuple(option.fix for option in options if option._replace(fix=best.fix) == best)
        share = next(s.probability for s in proposal.spans if s[1:4] == best[:3]) / proposal.nearby
        confidences = (round(float(here * each), 3) for each in (1, fix_if_here, share))
        return Verdict(best, fixes[:_MAX_FIXES], *confidences)
