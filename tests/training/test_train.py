"""The real training loop, on a tiny network and sentences of our own."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from safetensors.torch import load_file

from export.weights import export
from server.errors import HongbiError
from server.model.folder import ModelFolder
from server.model.proposals import Proposer
from server.model.store import ensure_model
from server.model.usage import Usage
from training import checkpoints, train
from training.corpora.alignment import edits_between
from training.corpora.example import Example
from training.curriculum import Curriculum
from training.devices import Worker, worker
from training.recipes import RECIPES, Phase, Portion

PAIRS = [
    ("我有三个书。", "我有三本书。"),
    ("他是很高兴。", "他很高兴。"),
    ("书在桌子。", "书在桌子上。"),
    ("我学习在家。", "我在家学习。"),
    ("今天天气很好。", "今天天气很好。"),
]


class ExactWorker(Worker):
    fast_dtype = torch.float32


def run(folder, passes, me=None, dropout=0.1, start=None):
    examples = [Example(wrong, tuple(edits_between(wrong, right))) for wrong, right in PAIRS]
    tiny = RECIPES["tiny"]
    recipe = replace(
        tiny,
        phases=(Phase((Portion("extra", passes),), (1e-2, 1e-3)),),
        architecture=replace(tiny.architecture, layers=1, frozen_layers=0, dropout=dropout),
        batch_tokens=45,
    )
    curriculum = Curriculum(SimpleNamespace(cged_dev=examples), examples)
    train.train(recipe, curriculum, folder, 1, me or ExactWorker(torch.device("cpu")), start)
    return checkpoints.load(folder)["weights"]


def test_what_is_trained_is_what_the_runtime_finds(tmp_path, scratch_store):
    run(tmp_path / "run", passes=60)
    export(tmp_path / "run", tmp_path / "model")
    proposer = Proposer(ensure_model(tmp_path / "model"), Usage(ModelFolder()), None, None)
    fixed = [wrong for wrong, _ in PAIRS]
    for proposal in proposer.propose(fixed, 0.5):
        span = proposal.spans[0]
        fix = max(proposal.fixes[span], key=proposal.fixes[span].get)
        fixed[proposal.sentence] = proposal.text[: span.start] + fix + proposal.text[span.end :]
    assert fixed == [right for _, right in PAIRS]


def test_training_goes_on_from_an_exported_model(tmp_path):
    run(tmp_path / "first", passes=6)
    export(tmp_path / "first", tmp_path / "model")
    start = ModelFolder(tmp_path / "model")
    exported = load_file(start.weights)
    further = run(tmp_path / "further", passes=0.2, start=start)
    moves = [(further[name] - exported[name]).abs().max() for name in exported]
    assert 0 < max(moves) < 0.011  # one step, at a rate of at most 0.01
    export(tmp_path / "further", tmp_path / "blend", [0])
    ends = (exported, checkpoints.load(tmp_path / "further")["average"])
    halfway = {name: ((ends[0][name] + ends[1][name]) / 2).half() for name in exported}
    torch.testing.assert_close(load_file(ModelFolder(tmp_path / "blend").weights), halfway)
    with pytest.raises(HongbiError, match="differs in start"):
        run(tmp_path / "further", passes=0.2)


def test_a_resumed_run_is_the_same_run(tmp_path, monkeypatch):
    whole = run(tmp_path / "whole", passes=6)
    save = checkpoints.save

    def save_and_die(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(train, "SAVE_EVERY_STEPS", 3)
        patch.setattr(checkpoints, "save", save_and_die)
        run(tmp_path / "broken", passes=6)
    assert checkpoints.load(tmp_path / "broken")["position"] == (0, 3)
    torch.testing.assert_close(run(tmp_path / "broken", passes=6), whole, rtol=0, atol=0)


def test_two_processes_train_what_one_does(tmp_path):
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    loopback = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    subprocess.run([*torchrun, *loopback, __file__, tmp_path / "two"], check=True, timeout=300)
    one, two = run(tmp_path / "one", passes=3, dropout=0), checkpoints.load(tmp_path / "two")["weights"]
    moved = one["encoder.blocks.0.up.qkv"].abs().mean()
    assert moved > 1e-3
    # Adam blows up rounding noise where a gradient is zero, so single weights may differ.
    assert all((one[name] - two[name]).abs().median() < moved / 100 for name in one)


if __name__ == "__main__":
    with worker() as launched:
        try:
            run(Path(sys.argv[1]), 3, ExactWorker(launched.device, launched.rank, launched.count), dropout=0)
        except FileNotFoundError:
            assert launched.rank > 0  # only the first process writes the checkpoint
