"""A model with its features cached: packs are trained on it, and measured with `Engine.judged`."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from tqdm import tqdm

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
        proposer.encoder = Memo(proposer.encoder, cache / "encoder.sqlite")
        self.learner = AdapterLearner(self.folder, proposer, me)

    def encode(self, examples: Iterable[Example]) -> None:
        """Fill the cache in full batches, each process taking its share."""
        texts = sorted({read(fold(sentence)).text for example in examples for sentence in _split(example)})
        mine = list(same_length_batches(texts))[self._me.rank :: self._me.count]
        proposer = self._engine.proposer
        for batch in tqdm(mine, "features", mininterval=5, delay=5, disable=self._me.rank > 0):
            proposer.encoder(ids=proposer.vocabulary.encode([texts[index] for index in batch]))

    def candidates(self, examples: Sequence[Example], pack: Pack | None) -> Candidates:
        """All that `balanced` and `precise` can show. Offsets are within each sentence of an example."""
        parts = [_split(example) for example in examples]
        floor = min(self._engine.judge.floors[level] for level in ("balanced", "precise"))
        judged = iter(self._engine.judged([sentence for part in parts for sentence in part], floor, pack))
        return [[each for _ in part for each in next(judged)] for part in parts]

    def counts(self, sentences: Sequence[Example], pack: Pack | None) -> Ints:
        thresholds = self._engine.thresholds(pack)
        return corrections(sentences, self.candidates(sentences, pack), thresholds)

    def reported(self, found: Candidates, pack: Pack | None, level: Level) -> list[list[Edit]]:
        """As `hongbi lint` would, after the engine's second look. Each example must be one sentence."""
        decided = self._engine.decide(found, level, pack)
        return [[Edit(flag.start, flag.end, flag.code, flag.fixes) for flag in flags] for flags in decided]


def edit_of(judged: Judged) -> Edit:
    return Edit(judged.flag.start, judged.flag.end, judged.flag.code, judged.flag.fixes)


def flagged(found: Candidates, thresholds: dict[str, float], level: Level = "balanced") -> list[list[Edit]]:
    return [[edit_of(each) for each in judged if shown(each.verdict, level, thresholds)] for judged in found]


def corrections(sentences: Sequence[Example], found: Candidates, thresholds: dict[str, float]) -> Ints:
    """Each essay's M² counts, when the first fix of every `balanced` flag is applied."""
    pairs = zip(sentences, flagged(found, thresholds), strict=True)
    return essay_counts(sentences, (apply_edits(example.text, edits) for example, edits in pairs))


def _split(example: Example) -> list[str]:
    return [example.text[start:end] for start, end in split_sentences(example.text)]
