"""How much likelier each edit is for some learners than for all of those who taught the model."""

from collections import Counter
from collections.abc import Iterable, Mapping
from math import exp, log

from server.model.packs import edit_key
from server.model.usage import Mistakes
from training.calibrate.usage import count_mistakes
from training.corpora.example import Example

_DOUBT = 3
"""Added to both the count and its expected value, so that an edit seen once or twice moves little."""
_SLIGHT = 0.1


def learn_priors(
    examples: Iterable[Example], usual: Mistakes, start: Mapping[int, float]
) -> dict[int, float]:
    """Log-ratios of counts to expected counts. `start` holds what is known of these learners already."""
    theirs, everyones = _by_key(count_mistakes(examples)), _by_key(usual)
    share, priors = theirs.total() / everyones.total(), dict(start)
    for key in everyones | theirs:
        known = start.get(key, 0.0)
        priors[key] = known + log((theirs[key] + _DOUBT) / (everyones[key] * share * exp(known) + _DOUBT))
    return {key: round(prior, 2) for key, prior in priors.items() if abs(prior) >= _SLIGHT}


def _by_key(mistakes: Mistakes) -> Counter[int]:
    return Counter({edit_key(wrong, fix): n for wrong, fixes in mistakes.items() for fix, n in fixes.items()})
