import random
import re

import pytest
import torch
from torchcrf import CRF

from server.kinds import CODES
from training.corpora.example import Dropped, Edit, Example, folded, sentences
from training.papers.taggers import lstm
from training.papers.taggers.labels import diagnose, labels_of, padded
from training.papers.taggers.search import Grid


def through_labels(unit):
    parts = [padded(sentence) for sentence in sentences(folded(unit), Dropped())]
    truth = {part.text: labels_of(part) for part in parts}
    [found] = diagnose(lambda texts: [truth[text] for text in texts], [unit.text])
    return sorted(found)


def test_true_labels_give_back_the_true_errors():
    edits = [Edit(0, 0, "M"), Edit(9, 13, "W"), Edit(10, 11, "S"), Edit(15, 17, "R"), Edit(18, 18, "M")]
    assert through_labels(Example("用iPhone 😀三個書買。他很很高", tuple(edits))) == edits


@pytest.mark.parametrize("seed", range(20))
def test_offsets_survive_at_any_length(seed):
    rng = random.Random(seed)
    text = "".join(rng.choices("我們𠮷书，", k=rng.randint(1, 12)))
    edits = []
    for code in CODES:
        start, end = sorted(rng.sample(range(len(text) + 1), 2))
        edits.append(Edit(end if code == "M" else start, end, code))
    assert through_labels(Example(text, tuple(edits))) == sorted(edits)


def test_the_two_label_crf_agrees_with_pytorch_crf():
    torch.manual_seed(0)
    network = lstm.Taggers("山水火", 4, bilstm_crf=True).eval()
    with torch.no_grad():
        for name, weight in network.named_parameters():
            (weight[:, :2, :2] if "crfs" in name else weight).normal_()
    examples = [padded(Example("山水火山水", (Edit(1, 3, "S"),))), padded(Example("火火山水水"))]
    texts = [example.text for example in examples]
    labels = torch.stack([torch.tensor(labels_of(example)) for example in examples]).long()
    emissions, found, loss = network.emissions(texts), network.tag(texts), 0
    for kind, transitions in enumerate(network.crfs.transitions[:, :2, :2]):
        reference = CRF(2, batch_first=True)
        ends = {"start_transitions": transitions[0], "end_transitions": torch.zeros(2)}
        reference.load_state_dict({"transitions": transitions, **ends})
        loss -= reference(emissions[:, 1:, kind], labels[:, 1:, kind]).item()
        assert [row[1:, kind].tolist() for row in found] == reference.decode(emissions[:, 1:, kind])
    assert any(row.any() and not row[1:].all() for row in found)
    assert network(examples).item() == pytest.approx(loss, rel=1e-4)


@pytest.mark.parametrize("bilstm_crf", [False, True])
def test_a_type_that_is_not_labelled_teaches_no_tagger(bilstm_crf):
    network = lstm.Taggers("山水", 4, bilstm_crf=bilstm_crf)
    network([padded(Example("山水", labelled=("S",)))]).backward()
    taught = [any(weight.grad.any() for weight in tagger.parameters()) for tagger in network.types]
    assert taught == [code == "S" for code in CODES]


def test_the_default_grid_is_the_papers():
    assert (Grid().sizes, Grid().epochs) == ((100, 120), (18, 22))


def report(run):
    """Without the padding that aligns its tables."""
    return re.sub(r"([ -])\1+", r"\1", (run / "results.md").read_text("utf-8"))


def test_the_command_learns_chooses_on_dev_and_resumes(command, capsys, monkeypatch):
    pytest.importorskip("gensim")
    monkeypatch.setattr(lstm, "RATE", 0.05)
    grid = ["--training-sets", "hsk", "--sizes", 8, "--epochs", 1, 12, "--l2", 1000, 0.01]
    run = command("taggers", *grid)
    results = report(run)
    assert "| CRF | **hsk, L2 0.01** |" in results
    for model in ("LSTM", "BiLSTM-CRF"):
        assert f"| {model} | **hsk, size 8, 12 epochs** |" in results
    for model in ("CRF", "LSTM", "BiLSTM-CRF"):
        assert f"| 2016 | {model} | 0.000 | 1.000 | 1.000 | 1.000 |" in results
    assert len(list(run.rglob("2016.json"))) == 3  # no loser saw the test

    written = {path: path.stat().st_mtime_ns for path in run.glob("*/**/*.*")}
    command("taggers", *grid, "--ours")
    assert {path: path.stat().st_mtime_ns for path in run.glob("*/**/*.*")} == written
    assert report(run).startswith(results + "| 2016 | hongbi |")

    with pytest.raises(SystemExit, match="2"):
        command("taggers", *grid, "--sentences", 10)
    assert "differs in sentences" in capsys.readouterr().err
