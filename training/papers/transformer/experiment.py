"""Train the Transformer on pairs of sentences, and measure it."""

import hashlib
import random
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

import torch

from server.errors import HongbiError
from server.text.scripts import fold
from server.text.sentences import split_sentences
from training import workfiles
from training.batches import bucket
from training.corpora.example import Dropped, Example, apply_edits, folded, sentences
from training.devices import Worker
from training.papers.loop import Plan, fit
from training.papers.transformer.network import Transformer
from training.papers.transformer.pieces import Pieces, learn
from training.papers.transformer.presets import Preset

SEARCH_BATCH_PIECES = 200

Curve = dict[int, dict[str, float]]
"""The dev measures at each pause."""


def pairs_of(examples: Iterable[Example]) -> list[tuple[str, str]]:
    """Each sentence whose errors all have a known fix, with its correction."""
    return [(e.text, apply_edits(e.text, e.edits)) for e in examples if all(edit.fixes for edit in e.edits)]


class Experiment:
    def __init__(self, examples: Sequence[Example], preset: Preset, run: Path, seed: int) -> None:
        """`examples` are folded sentences."""
        pairs = _some(pairs_of(examples), "training")
        data = hashlib.sha256(repr(pairs).encode()).hexdigest()
        workfiles.claim(run, asdict(preset) | {"seed": seed, "data": data})
        texts = (text for pair in pairs for text in pair)
        bpe = workfiles.kept(
            run / "bpe.model", partial(learn, texts, preset.pieces, preset.character_coverage)
        )
        self.pieces = Pieces(bpe)
        self.pairs = self.encoded(pairs)
        torch.manual_seed(seed)
        self.network = Transformer(len(self.pieces), preset)
        self.preset, self.run, self.seed = preset, run, seed

    def train(self, dev: Sequence[Example], me: Worker) -> None:
        parts = (sentence for unit in dev for sentence in sentences(folded(unit), Dropped()))
        dev_pairs = _some(pairs_of(parts), "dev")
        preset = self.preset
        epoch = partial(bucket, self.pairs, preset.batch_pieces)
        plan = Plan(epoch, preset.rate, preset.steps, preset.pause_every_steps, self.seed)
        for step in fit(self.network, plan, self.run, me):
            workfiles.kept_json(self.run / "curve" / f"{step}.json", partial(self._measures, dev_pairs))

    def curve(self) -> Curve:
        paths = sorted((self.run / "curve").glob("*.json"), key=lambda path: int(path.stem))
        return {int(path.stem): workfiles.kept_json(path, dict) for path in paths}

    def correct(self, texts: Sequence[str]) -> list[str]:
        """Rewrite each text, a sentence at a time, in Simplified characters."""
        units = [(text, list(split_sentences(text))) for text in map(fold, texts)]
        parts = {text[start:end] for text, spans in units for start, end in spans}
        rewritten: dict[str, str] = {}
        encoded = (Example(self.pieces.encode(part)) for part in sorted(parts))
        for batch in bucket(encoded, SEARCH_BATCH_PIECES, random.Random(0)):
            sources = [example.text for example in batch]
            rewritten.update(zip(sources, self.network.rewrite(sources), strict=True))
        results = []
        for text, spans in units:
            for start, end in reversed(spans):
                output = self.pieces.decode(rewritten[self.pieces.encode(text[start:end])])
                text = text[:start] + output + text[end:]
            results.append(text)
        return results

    @torch.no_grad()
    def _measures(self, pairs: Sequence[tuple[str, str]]) -> dict[str, float]:
        """The loss on the pairs, and how well greedy decoding leaves their correct sides alone."""
        wrong, right = self.encoded(pairs), self.encoded((target, target) for _, target in pairs)
        batches = partial(bucket, batch_tokens=self.preset.batch_pieces, rng=random.Random(0))
        loss = sum(self.network(batch).item() for batch in batches(wrong))
        copied: list[torch.Tensor] = []
        for batch in batches(right):
            logits, targets = self.network.predict(batch)
            copied += (logits.argmax(1) == targets).split([len(example.text) + 1 for example in batch])
        pieces = torch.cat(copied)
        return {
            "loss": loss / len(pieces),
            "pieces copied": pieces.float().mean().item(),
            "sentences copied": sum(bool(sentence.all()) for sentence in copied) / len(copied),
        }

    def encoded(self, pairs: Iterable[tuple[str, str]]) -> list[Example]:
        encode = self.pieces.encode
        return [Example(encode(source), references=(encode(target),)) for source, target in pairs]


def _some(pairs: list[tuple[str, str]], name: str) -> list[tuple[str, str]]:
    if not pairs:
        raise HongbiError(f"the {name} data holds no usable sentence with its correction")
    return pairs
