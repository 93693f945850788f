"""Builds the int8 graphs from the pretrained base and the weights that we trained. It needs no torch."""

import shutil
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from server.errors import HongbiError
from server.model import networks
from server.model.base import BaseWeights, Weights
from server.model.download import Progress, fetch_base, sha256
from server.model.folder import ModelFolder
from server.model.networks import part
from server.model.tokens import Vocabulary


def assemble(model: ModelFolder, target: Path, progress: Progress) -> None:
    shape, digest = model.read_config()
    if not model.weights.is_file() or sha256(model.weights) != digest:
        raise HongbiError(f"{model.weights} is missing or damaged; install or export the model again")
    weights, tokens = fetch_base(shape.base, progress)
    progress("Assembling the model", None)
    base, vocabulary, heads = BaseWeights(weights), Vocabulary(tokens), shape.base.heads
    tuned: Weights = {name: weight.astype(np.float32) for name, weight in load_file(model.weights).items()}
    alphabet = vocabulary.alphabet_ids

    shutil.copyfile(tokens, target / "vocab.txt")
    networks.encoder(base, part(tuned, "encoder."), vocabulary.size, shape.layers, heads).save(
        target / "encoder.onnx"
    )
    networks.tagger(part(tuned, "heads.tagger.")).save(target / "tagger.onnx")
    networks.corrector(
        part(tuned, "heads.corrector."), base.lexicon(alphabet), shape.corrector_layers, shape.corrector_heads
    ).save(target / "corrector.onnx")
    networks.probe().save(target / "probe.onnx")
    save_file({"transitions": tuned["heads.tagger.crfs.transitions"]}, target / "crfs.safetensors")
