"""A model with its features cached: packs are trained on it, and measured with the engine."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import onnxruntime
import torch
from tqdm import tqdm

from server.flag import Flag
from server.kinds import Level
from server.model.engine import Engine, Judged
from server.model.folder import ModelFolder
from server.model.judge import shown
from server.model.packs import Pack
from server.model.sessions import same_length_batches
from server.model.spans import Ints
from server.model.store import ensure_model, model_id
from server.model.tokens import read
from server.text.scripts import fold
from server.text.sentences import split_sentences
from training.corpora.example import Edit, Example, apply_edits
from training.devices import Worker
from training.meta.adapters import AdapterLearner
from training.meta.intervals import essay_counts
from training.meta.memo import Memo

Candidates = Sequence[Sequence[Judged]]
"""For each example, what the engine found in it, before any threshold."""


class Bench:
    def __init__(self, model: Path | None, me: Worker) -> None:
        self.folder, self._me = ModelFolder(model), me
        self.weights_sha256, self.model_id = self.folder.read_config()[1], model_id(model)
        self._engine = Engine(model, threads=torch.get_num_threads(), low_latency=True)
        self.thresholds, self.mistakes = self._engine.thresholds(None), self._engine.proposer.usage.mistakes
        proposer = self._engine.proposer
        cache = ensure_model(model) / "features"  # so it goes when the graphs are replaced
        proposer.encoder = Memo(proposer.encoder, cache / f"encoder-{onnxruntime.__version__}.sqlite")
        self.learner = AdapterLearner(self.folder, proposer, me)

    def encode(self, examples: Iterable[Example]) -> None:
        """Fill the cache in full batches, each process taking its share."""
        texts = sorted({read(fold(sentence)).text for example in examples for sentence in _split(example)})
        mine = list(same_length_batches(texts))[self._me.rank :: self._me.count]
        proposer = self._engine.proposer
        for batch in tqdm(mine, "features", mininterval=5, delay=5, disable=self._me.rank > 0):
            proposer.encoder(ids=proposer.vocabulary.encode([texts[index] for index in batch]))

    def candidates(self, examples: Sequence[Example], pack: Pack | None) -> Candidates:
        """All that `balanced` and `precise` can show."""
        parts = [list(split_sentences(example.text)) for example in examples]
        texts = [e.text[start:end] for e, part in zip(examples, parts, strict=True) for start, end in part]
        floor = min(self._engine.judge.floors[level] for level in ("balanced", "precise"))
        judged = iter(self._engine.judged(texts, floor, pack))
        return [[_shifted(each, start) for start, _ in part for each in next(judged)] for part in parts]

    def reported(self, found: Candidates, pack: Pack | None, level: Level = "balanced") -> list[list[Edit]]:
        """What `hongbi lint` would show, after the engine's second look."""
        grouped = [
            [[*g] for _, g in groupby(judged, lambda each: each.proposal.sentence)] for judged in found
        ]
        flags = iter(self._engine.decide([group for groups in grouped for group in groups], level, pack))
        return [[edit_of(flag) for _ in groups for flag in next(flags)] for groups in grouped]

    def counts(self, examples: Sequence[Example], pack: Pack | None) -> Ints:
        return corrections(examples, self.reported(self.candidates(examples, pack), pack))


def edit_of(flag: Flag) -> Edit:
    return Edit(flag.start, flag.end, flag.code, flag.fixes)


def flagged(found: Candidates, thresholds: dict[str, float], level: Level = "balanced") -> list[list[Edit]]:
    """Without the second look, which only takes flags away: quick enough for a search over thresholds."""
    return [[edit_of(e.flag) for e in judged if shown(e.verdict, level, thresholds)] for judged in found]


def corrections(examples: Sequence[Example], edits: Sequence[Sequence[Edit]]) -> Ints:
    """Each essay's M² counts, when every first fix is applied."""
    return essay_counts(examples, map(apply_edits, (example.text for example in examples), edits))


def _shifted(judged: Judged, by: int) -> Judged:
    flag = judged.flag
    return replace(judged, flag=replace(flag, start=flag.start + by, end=flag.end + by))


def _split(example: Example) -> list[str]:
    return [example.text[start:end] for start, end in split_sentences(example.text)]
