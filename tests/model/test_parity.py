"""The shipped int8 graphs against the torch network that they were made from."""

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from server.model.folder import ModelFolder
from server.model.proposals import Proposer
from server.model.spans import crf_spans, windows
from server.model.store import ensure_model
from server.model.usage import Usage
from training.network.model import Network

TEXTS = ["我昨天买了三个书和二支笔。", "他学习汉语在北京大学两年。", "虽然下雨，所以我们去公园。"]


@pytest.fixture(scope="module")
def network():
    folder = ModelFolder()
    network = Network(folder.read_config()[0])
    network.load_state_dict(load_file(folder.weights))
    return network.eval().requires_grad_(False)


@pytest.fixture(scope="module")
def proposer():
    return Proposer(ensure_model(), Usage(ModelFolder()), None, None)


def test_the_encoder_and_the_taggers_agree(network, proposer):
    ids = torch.tensor(network.vocabulary.encode(TEXTS))
    expected_states = network.encoder(ids)
    emissions, _ = network.heads.tagger(expected_states, ids > 0)
    lengths = np.full(len(TEXTS), ids.shape[1])
    expected = crf_spans(emissions.numpy(), network.heads.tagger.crfs.transitions.numpy(), lengths, 0.2)

    states, spans, _ = proposer.tag(TEXTS, None)
    found = {span[:4]: span.probability for row in spans for span in row}
    assert torch.cosine_similarity(torch.tensor(states), expected_states, dim=-1).mean() > 0.995
    assert len(expected) >= 3
    gaps = [abs(found[span[:4]] - span.probability) for span in expected]
    assert np.mean(gaps) < 0.05
    assert max(gaps) < 0.15  # a probability near a half moves most, and by each runtime's rounding


def test_the_corrector_agrees(network, proposer):
    states, _, _ = proposer.tag(TEXTS[:1], None)
    tokens, roles = windows(np.array([[0, 6, 7], [0, 9, 10]]), np.array([states.shape[1]]))
    written = np.array([[0, network.vocabulary.letters[char]] for char in "本两"])
    for steps in (1, 2):
        inputs = {"window": states[0][tokens], "roles": roles, "written": written[:, :steps]}
        last = (torch.arange(steps) == steps - 1).expand(2, -1)
        expected = network.heads.corrector(*map(torch.tensor, inputs.values()), last).softmax(-1)
        found = np.exp(proposer.corrector(**inputs, owners=np.arange(2)))
        assert np.abs(found - expected.numpy()).max() < 0.05
