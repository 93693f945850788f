"""First-language packs: small adapters above the encoder, and priors on edits. They are plain data."""

import json
import math
import os
import shlex
import subprocess
import zlib
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from server import atomic
from server.errors import HongbiError
from server.kinds import LEVELS
from server.model.base import Weights
from server.model.spans import Floats

FORMAT = 1
HEADS = ("tagger", "corrector")
MAX_PACK_BYTES = 1_000_000
_PARTS = ("down", "up", "shift")


def edit_key(wrong: str, fix: str) -> int:
    return zlib.crc32(f"{wrong}>{fix}".encode(errors="replace"))


@dataclass(frozen=True)
class Pack:
    weights: Weights
    """For "tagger" and "corrector": `.down` [width, rank], `.up` [rank, width] and `.shift` [width]."""
    thresholds: dict[str, float]
    """Replace the general model's, so that the levels keep their promises."""
    priors: dict[int, float] = field(default_factory=dict)
    """By `edit_key`: what to add to an edit's log-odds."""

    def adapt(self, head: str, states: Floats) -> Floats:
        down, up, shift = (self.weights[f"{head}.{name}"] for name in _PARTS)
        if len(shift) != states.shape[-1]:
            raise HongbiError("the pack is damaged: it does not have this model's width")
        return states + states @ down @ up + shift


@dataclass(frozen=True)
class Lessons:
    """What a teacher's pack was made from. File names only: packs get handed round."""

    files: tuple[str, ...]
    l1: str | None = None
    encoding: str | None = None


def save_pack(path: Path, pack: Pack, model_sha256: str, lessons: Lessons | None = None) -> None:
    """Atomic, since an editor may be reading the old one."""
    about = {
        "format": FORMAT,
        "model_sha256": model_sha256,
        "thresholds": pack.thresholds,
        "lessons": lessons and vars(lessons),
    }
    priors = {"edits": np.array([*pack.priors], np.uint32), "priors": np.array([*pack.priors.values()], "d")}
    atomic.write(path, save(pack.weights | priors, {"hongbi": json.dumps(about)}))


def load_pack(path: Path, model_sha256: str, model: Path | None = None) -> Pack:
    """`model` is the folder that the user named, if any, for the command that rebuilds a stale pack."""
    try:
        if path.stat().st_size > MAX_PACK_BYTES:
            raise HongbiError(f"{path} is not a hongbi pack: it is larger than {MAX_PACK_BYTES:,} bytes")
        with safe_open(path, "np") as file:
            about = json.loads(file.metadata()["hongbi"])
            if about["format"] > FORMAT:
                raise HongbiError(f"{path}: pack format {about['format']} needs a newer hongbi")
            if about["model_sha256"] != model_sha256:
                command = _rebuild(path, about["lessons"] and Lessons(**about["lessons"]), model)
                raise HongbiError(f"{path} was made for another model; rebuild it with: {command}")
            weights = {f"{h}.{part}": file.get_tensor(f"{h}.{part}") for h in HEADS for part in _PARTS}
            priors = dict(zip(*(file.get_tensor(name).tolist() for name in ("edits", "priors")), strict=True))
        pack = Pack(weights, {name: float(value) for name, value in about["thresholds"].items()}, priors)
        _validate(pack)
    except OSError as error:
        raise HongbiError(f"{path}: {error.strerror or error}") from error
    except (SafetensorError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise HongbiError(f"{path} is not a hongbi pack, or is damaged") from error
    return pack


def holds_pack(path: Path) -> bool:
    """Whether a file is a pack, for any model."""
    try:
        with safe_open(path, "np") as file:
            return "hongbi" in (file.metadata() or {})
    except (OSError, SafetensorError):
        return False


def _validate(pack: Pack) -> None:
    for head in HEADS:
        down, up, shift = (pack.weights[f"{head}.{name}"] for name in _PARTS)
        width, rank = down.shape
        if (up.shape, shift.shape) != ((rank, width), (width,)):
            raise ValueError("the shapes disagree")
    if not all(weight.dtype == np.float32 and np.isfinite(weight).all() for weight in pack.weights.values()):
        raise ValueError("a weight is not a finite float32")
    if not all(map(math.isfinite, pack.priors.values())):
        raise ValueError("a prior is not a finite number")
    if not pack.thresholds.keys() >= set(LEVELS) or not all(0 < t <= 1 for t in pack.thresholds.values()):
        raise ValueError("a threshold is missing or out of range")


def _rebuild(path: Path, lessons: Lessons | None, model: Path | None) -> str:
    """Built here and quoted: nothing in a pack can put a command or an option before the user."""
    words = ["python", "-m", "training.meta"]
    options: dict[str, object] = {"model": model}
    if lessons:
        words += ["teach", *(os.curdir + os.sep + f if f.startswith("-") else f for f in lessons.files)]
        options |= {"out": path, "l1": lessons.l1, "encoding": lessons.encoding}
    words += [f"--{name}={value}" for name, value in options.items() if value]
    if not "".join(words).replace("\u3000", " ").isprintable():
        raise ValueError("a name holds control characters")
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
