"""What int8 costs: the engine's scores as shipped, and with torch fp32 in place of every graph."""

from collections.abc import Iterator
from typing import Any

import torch
from safetensors.torch import load_file

from server.kinds import Level
from server.model.engine import Engine
from server.model.folder import ModelFolder
from training.corpora.example import Dropped, apply_edits, sentences
from training.corpora.splits import Corpora
from training.meta.bench import edit_of
from training.network.model import Network
from training.scoring import cged, m2

UNITS = 800
LEVEL: Level = "thorough"


def rows(corpora: Corpora) -> Iterator[list[str]]:
    examples = [part for unit in corpora.cged_dev[:UNITS] for part in sentences(unit, Dropped())]
    yield ["Arithmetic", "Position F1", "M² F0.5"]
    for name, engine in (("int8, as shipped", Engine()), ("torch fp32", _in_torch(Engine()))):
        flags = engine.check([example.text for example in examples], level=LEVEL)
        found = [list(map(edit_of, each)) for each in flags]
        pairs = list(zip(examples, found, strict=True))
        position = cged.score([(example.edits, edits) for example, edits in pairs]).position
        fixes = m2.score(examples, [apply_edits(example.text, edits) for example, edits in pairs])
        yield [name, f"{position.f():.3f}", f"{fixes.f(m2.BETA):.3f}"]


def _in_torch(engine: Any) -> Engine:
    folder = ModelFolder()
    shape = folder.read_config()[0]
    network = Network(shape).eval().requires_grad_(False)
    network.load_state_dict(load_file(folder.weights))

    def tagger(states: Any) -> Any:
        emissions, pivots = network.heads.tagger(
            torch.tensor(states), torch.ones(states.shape[:2], dtype=torch.bool)
        )
        return torch.cat([emissions.flatten(2), pivots[..., None]], 2).numpy()

    def corrector(window: Any, roles: Any, owners: Any, written: Any) -> Any:
        last = (torch.arange(written.shape[1]) == written.shape[1] - 1).expand(written.shape)
        inputs = map(torch.tensor, (window[owners], roles[owners], written))
        return network.heads.corrector(*inputs, last).log_softmax(1).numpy()

    engine.proposer.encoder = lambda ids: network.encoder(torch.tensor(ids)).numpy()
    engine.proposer.tagger, engine.proposer.corrector = tagger, corrector
    return engine
