"""A checkpoint as a model folder, from which the runtime assembles its int8 graphs."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import torch
from safetensors.torch import save

from server.model.download import sha256
from server.model.folder import FORMAT, ModelFolder
from training import checkpoints


def export(run: Path, model: Path, blend: Sequence[int] = ()) -> None:
    """`blend` names earlier phases, whose weights are averaged with the last ones. 0 is the start."""
    state, folder = checkpoints.load(run), ModelFolder(model)
    blended = [
        state["average"],
        *(checkpoints.load(checkpoints.after_phase(run, n))["average"] for n in blend),
    ]
    weights = {name: torch.stack([each[name] for each in blended]).mean(0).half() for name in blended[0]}
    folder.path.mkdir(parents=True, exist_ok=True)
    folder.weights.write_bytes(save(weights))
    config = {
        "format": FORMAT,
        "architecture": asdict(state["architecture"]),
        "weights_sha256": sha256(folder.weights),
        "training": {key: state[key] for key in ("seed", "position", "recipe")} | {"blend": list(blend)},
    }
    folder.config.write_text(json.dumps(config, indent=1) + "\n", "utf-8")
