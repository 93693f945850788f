import json
import os
import pickle
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

from server.errors import HongbiError
from server.model.packs import HEADS, Lessons, Pack, edit_key, load_pack, save_pack

SHAPES = {"down": (6, 2), "up": (2, 6), "shift": (6,)}
PACK = Pack(
    {f"{head}.{name}": np.full(shape, 0.5, np.float32) for head in HEADS for name, shape in SHAPES.items()},
    {"precise": 0.7, "balanced": 0.5, "thorough": 0.3},
    {edit_key("个", "本"): 0.7},
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "my class.safetensors"


def test_a_pack_comes_back_as_it_was_saved(path):
    save_pack(path, PACK, "abc")
    pack = load_pack(path, "abc")
    assert (pack.thresholds, pack.priors) == (PACK.thresholds, PACK.priors)
    assert pack.adapt("tagger", np.ones((1, 6), np.float32)).tolist() == [[1 + 3 + 0.5] * 6]
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.skipif(os.name == "nt", reason="reads the command as a POSIX shell would")
def test_a_pack_for_another_model_is_refused_with_the_command_that_rebuilds_it(path):
    save_pack(path, PACK, "abc", Lessons(("三班; $(ls).csv", "--out"), "ja"))
    with pytest.raises(HongbiError, match="another model") as refusal:
        load_pack(path, "xyz", Path("mine"))
    assert shlex.split(str(refusal.value).split("with: ")[1]) == [
        *("python", "-m", "training.meta", "teach", "三班; $(ls).csv", "./--out"),
        *("--model=mine", f"--out={path}", "--l1=ja"),
    ]


def test_a_later_format_is_refused(path):
    save_file(PACK.weights, path, {"hongbi": json.dumps({"format": 2})})
    with pytest.raises(HongbiError, match="newer hongbi"):
        load_pack(path, "abc")


@pytest.mark.parametrize(
    "pack",
    [
        replace(PACK, thresholds={"balanced": 0.5}),
        replace(PACK, thresholds=PACK.thresholds | {"precise": float("nan")}),
        replace(PACK, thresholds=PACK.thresholds | {"precise": 0.0}),
        replace(PACK, priors={1: float("nan")}),
        replace(PACK, weights={"tagger.up": PACK.weights["tagger.up"]}),
        replace(PACK, weights=PACK.weights | {"tagger.up": np.zeros((3, 6), np.float32)}),
        replace(PACK, weights=PACK.weights | {"tagger.shift": np.zeros(6)}),
        replace(PACK, weights=PACK.weights | {"corrector.shift": np.full(6, np.inf, np.float32)}),
    ],
)
def test_unsound_content_is_refused(path, pack):
    save_pack(path, pack, "abc")
    with pytest.raises(HongbiError, match="damaged"):
        load_pack(path, "abc")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda whole: whole[:-1],
        lambda _: b"",
        lambda _: pickle.dumps(PACK),
        lambda whole: whole + bytes(10**6),
    ],
)
def test_other_files_are_refused(path, spoil):
    save_pack(path, PACK, "abc")
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(HongbiError, match="not a hongbi pack"):
        load_pack(path, "abc")
