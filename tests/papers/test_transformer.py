from dataclasses import replace

import pytest
import torch

from training.corpora.example import Edit, Example
from training.corpora.splits import Split
from training.devices import Worker
from training.meta import metagec
from training.meta.students import Rates
from training.papers.transformer.experiment import Experiment, pairs_of
from training.papers.transformer.network import Transformer
from training.papers.transformer.pieces import Pieces, learn
from training.papers.transformer.presets import PRESETS

TINY = replace(PRESETS["small"], layers=1, width=32, feed_forward=32, warmup_steps=5, peak_rate=0.01)


def test_pieces_stay_inside_words_and_lose_nothing():
    pieces = Pieces(learn(["我们喜欢学习中文。"] * 20, 400, 1.0))
    words = [pieces.decode(piece) for piece in pieces.encode("我们喜欢学习中文。")]
    assert words == ["我们", "喜欢", "学习", "中文", "。"]
    text = " 𠮷，（Ａ）用iPhone  15\t拍照…😀？"
    assert pieces.decode(pieces.encode(text)) == text


def test_an_error_with_no_known_fix_is_not_taught_as_correct():
    examples = [Example("三个书", (Edit(1, 2, "S", fixes),)) for fixes in [(), ("本",)]]
    assert pairs_of(examples) == [("三个书", "三本书")]


def test_padding_changes_no_loss():
    network = Transformer(128, TINY).eval()
    examples = [Example("abcdefg", references=("ab",)), Example("a", references=("abcde",))]
    assert network(examples).item() == pytest.approx(sum(network([e]).item() for e in examples), rel=1e-5)


def test_the_paper_preset_is_a_transformer_base_with_beam_12():
    with torch.device("meta"):
        network = Transformer(PRESETS["paper"].pieces, PRESETS["paper"])
    assert round(sum(weight.numel() for weight in network.parameters()) / 1e6) == 61
    assert network.preset.beam == 12


def test_it_learns_and_rewrites_each_sentence_in_place(tmp_path):
    examples = [
        Example("我有三个书。", (Edit(3, 4, "S", ("本",)),)),
        Example("他来了了。", (Edit(3, 4, "R", ("",)),)),
        Example("你好。"),
    ]
    experiment = Experiment(examples, replace(TINY, steps=50, pause_every_steps=10), tmp_path, 1)
    experiment.train(examples, Worker(torch.device("cpu")))
    assert experiment.correct(["我有三個書。 你好。他来了了。", ""]) == ["我有三本书。 你好。他来了。", ""]
    curve = experiment.curve()
    assert list(curve) == [10, 20, 30, 40, 50]
    assert curve[50]["loss"] < curve[10]["loss"] / 10


def test_the_command_trains_on_users_files_without_their_dev_text(command, tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(PRESETS, "small", TINY)
    tsv, xml, dev = (tmp_path / name for name in ("lang8.tsv", "hsk.xml", "dev.tsv"))
    tsv.write_text("1\t1\t我有三个书。\t我有三本书。\n2\t1\t他不有钱。\t他没有钱。\n", "utf-8")
    xml.write_text(
        '<DOC><TEXT id="1">他来了了。</TEXT><CORRECTION>他来了。</CORRECTION>'
        '<ERROR start_off="4" end_off="4" type="R"></ERROR></DOC>',
        "utf-8",
    )
    dev.write_text("他不有钱。\t他没有钱。\n", "utf-8")
    run = command("transformer", "--steps", 2, "--data", tsv, xml, "--dev", dev)
    assert "2 training pairs, 1 dev units" in (run / "results.md").read_text("utf-8")
    assert (run / "corrections.txt").read_text("utf-8").startswith("他不有钱。\n")

    with pytest.raises(SystemExit, match="2"):
        command("transformer", "--steps", 2, "--data", tsv, "--dev", dev)
    assert "differs in data" in capsys.readouterr().err
    with pytest.raises(SystemExit, match="2"):
        command("transformer", "--data", dev, "--dev", dev)
    assert "the training data holds no usable sentence" in capsys.readouterr().err


def test_metagec_adapts_all_of_the_transformer(command, toy, monkeypatch):
    """These learners' teacher wants 山 gone, which pre-training never taught."""
    monkeypatch.setitem(PRESETS, "small", replace(TINY, beam=2))
    grids = metagec.grids(2, 8, Rates(0.02, 1e-3, 1e-3))
    monkeypatch.setattr(metagec, "grids", lambda *_: {name: grid[4:5] for name, grid in grids.items()})
    essays = [Example("山水。", (Edit(0, 1, "R", ("",)),), essay=str(number)) for number in range(2)]
    languages = (*metagec.SOURCES, metagec.VALIDATION, *metagec.TARGETS)
    vars(toy)["l1_tasks"] = dict.fromkeys(languages, Split(essays, essays, essays))

    run = command("transformer", "--steps", 5, "--metagec", "--seeds", 1, "--no-curves")
    rows = [line.split("|") for line in (run / "metagec/results.md").read_text("utf-8").splitlines()[2:6]]
    assert [row[1].strip() for row in rows] == list(metagec.METHODS)
    untuned, *adapted = (float(row[-2]) for row in rows)
    assert max(adapted) < untuned / 2  # the loss
