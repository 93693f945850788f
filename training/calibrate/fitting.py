"""Fits the judge's weights: a log-linear ranker of fixes, then a small network for the two confidences."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from server.model.judge import Array, rank
from training.calibrate.dev_sets import Case

_HIDDEN = 8
_DECAY = 1e-3


def fit_judge(cases: Sequence[Case]) -> dict[str, Any]:
    """As JSON holds them."""
    torch.manual_seed(0)
    merits = _fit_ranker([c for c in cases if any(c.marks[option].fixed for option in c.evidence.options)])
    ranked = [rank(case.evidence, merits) for case in cases]
    x = torch.tensor([features for _, features in ranked], dtype=torch.float64)
    marks = [case.marks[options[0]] for case, (options, _) in zip(cases, ranked, strict=True)]
    y = torch.tensor([(each.near, each.fixed) for each in marks], dtype=torch.float64)
    counted = torch.stack([torch.ones(len(y)), y[:, 0]], 1)  # the second output is "given an error here"

    mean, scale = x.mean(0), x.std(0) + 1e-3
    x = (x - mean) / scale
    direct, hidden = (nn.Linear(x.shape[1], size).double() for size in (2, _HIDDEN))
    output = nn.Linear(_HIDDEN, 2, bias=False).double()

    def loss() -> Tensor:
        log_odds = direct(x) + output(hidden(x).tanh())
        decay = sum(layer.weight.square().sum() for layer in (direct, hidden, output))
        return functional.binary_cross_entropy_with_logits(log_odds, y, counted) + _DECAY * decay

    _minimise(loss, [*direct.parameters(), *hidden.parameters(), output.weight])
    fitted = {
        "mean": mean,
        "scale": scale,
        "direct": direct.weight,
        "bias": direct.bias,
        "output": output.weight,
    }
    fitted |= {"hidden": hidden.weight, "hidden_bias": hidden.bias}
    arrays = {"merits": merits} | {name: weight.detach().numpy() for name, weight in fitted.items()}
    return {name: array.round(5).tolist() for name, array in arrays.items()}


def _fit_ranker(cases: list[Case]) -> Array:
    merits = pad_sequence([torch.tensor(case.evidence.merits, dtype=torch.float64) for case in cases], True)
    marks = pad_sequence(
        [torch.tensor([1 + c.marks[o].fixed for o in c.evidence.options]) for c in cases], True
    )
    weights = torch.zeros(merits.shape[2], dtype=torch.float64, requires_grad=True)

    def loss() -> Tensor:
        everything, right = (
            (merits @ weights).masked_fill(marks < mark, -1e4).logsumexp(1) for mark in (1, 2)
        )
        return (everything - right).mean() + _DECAY * weights.square().sum()

    _minimise(loss, [weights])
    return np.array(weights.tolist())


def _minimise(loss: Callable[[], Tensor], parameters: list[Tensor]) -> None:
    optimiser = torch.optim.LBFGS(parameters, max_iter=150, line_search_fn="strong_wolfe")

    def step() -> float:
        optimiser.zero_grad()
        value = loss()
        value.backward()
        return value.item()

    optimiser.step(step)
