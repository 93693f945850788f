"""Adapters on the shipped model."""

import numpy as np
import pytest
import torch

from server.model.engine import Engine
from server.model.packs import Pack, edit_key, save_pack
from training.batches import collate
from training.corpora.example import Edit, Example
from training.meta.bench import flagged
from training.meta.heads import AdaptedHeads, load_heads
from training.meta.learner import FineTuning, Pretraining
from training.meta.priors import learn_priors
from training.meta.promises import allowing
from training.meta.tasks import readable


@pytest.fixture(scope="module")
def engine():
    return Engine()


def test_the_adapted_heads_are_the_model_s_heads_behind_the_runtime_s_adapter(bench, engine, drills):
    vocabulary, generator = engine.proposer.vocabulary, np.random.default_rng(0)
    batch = collate(readable(drills[:6]), vocabulary)
    assert (batch.ids == 0).any()
    one = {
        name: generator.normal(0, 0.05, weight.shape).astype(np.float32)
        for name, weight in bench.learner.blank(0).items()
    }
    weights = {name: one[name.replace("corrector", "tagger")] for name in one}
    states = generator.normal(0, 1, (*batch.ids.shape, len(one["tagger.shift"]))).astype(np.float32)

    plain = load_heads(bench.folder, vocabulary)
    expected = plain(torch.tensor(Pack(weights, {}).adapt("tagger", states)), batch).sum()
    adapted = AdaptedHeads(plain, torch.device("cpu"), torch.float32)
    found = adapted.loss({name: torch.tensor(w) for name, w in weights.items()}, torch.tensor(states), batch)
    assert found.item() == pytest.approx(expected.item(), rel=1e-4)


@pytest.mark.parametrize("inner_rate", [None, 1.0])
def test_pretraining_lowers_the_loss_of_its_tasks(bench, drills, inner_rate):
    learner, examples = bench.learner, readable(drills[:16])
    start = learner.pretrain({"ja": examples[:8], "en": examples[8:]}, Pretraining(6, 1e-3, inner_rate), 0)
    assert learner.mean_loss(start, examples) < learner.mean_loss(learner.blank(0), examples)


def test_a_pack_learns_a_teacher_s_rule_and_the_engine_applies_it(bench, engine, tmp_path):
    """This teacher will not have 非常, which the general model has no reason to flag."""
    texts = [f"{who}非常{what}。" for who in ("我", "他", "妈妈", "老师") for what in ("忙", "高兴", "累")]
    lessons = [Example(text, (Edit(text.index("非"), text.index("非") + 2, "S", ("很",)),)) for text in texts]
    weights = bench.learner.fine_tune(bench.learner.blank(0), lessons, FineTuning(25, 1e-2), 0)
    pack = Pack(weights, bench.thresholds | {"balanced": 0.3})
    save_pack(path := tmp_path / "class.safetensors", pack, bench.weights_sha256)

    new = "哥哥非常饿。"
    assert engine.check([new]) == [[]]
    [[flag]] = engine.check([new], pack=path)
    assert (flag.start, flag.end, flag.fixes[0]) == (2, 4, "很")
    for _ in ("computed", "cached"):
        assert flagged(bench.candidates([Example(new)], pack), pack.thresholds) == [
            [Edit(2, 4, "S", flag.fixes)]
        ]


def test_a_prior_moves_the_confidence_of_its_own_edit_alone(bench):
    def confidences(priors):
        examples = [Example("我有三个书。"), Example("他不有钱。")]
        found = bench.candidates(examples, Pack(bench.learner.blank(0), bench.thresholds, priors))
        return [judged[0].flag.confidence for judged in found]

    usual, lowered = confidences({}), confidences({edit_key("个", "本"): -1.0})
    assert lowered[0] < usual[0]
    assert lowered[1] == usual[1]


def test_priors_compare_a_class_s_edits_with_everyone_s():
    wrong = Example("三个书", (Edit(1, 2, "S", ("本",)),))
    usual = {"个": {"本": 10}, "了": {"": 90}}
    priors = learn_priors([wrong] * 10, usual, {7: 0.5})
    assert priors == {
        edit_key("个", "本"): round(np.log(13 / 4), 2),
        edit_key("了", ""): round(np.log(3 / 12), 2),
        7: 0.5,
    }


def test_the_cache_and_a_blank_pack_change_no_result(bench, engine, drills):
    examples = drills[:24]
    expected = engine.judged([example.text for example in examples], engine.judge.floors["balanced"])
    assert any(expected)
    assert bench.candidates(examples, None) == expected
    assert bench.candidates(examples, Pack(bench.learner.blank(0), bench.thresholds)) == expected


def test_a_threshold_allows_just_the_false_alarms_that_it_was_asked_to(bench, drills):
    found = bench.candidates(drills[:24], None)

    def alarms(threshold):
        return sum(map(bool, flagged(found, bench.thresholds | {"balanced": threshold})))

    for allowed in (0, 3):
        lowest = allowing(found, allowed, "balanced", bench.thresholds)
        assert alarms(lowest) <= allowed < alarms(lowest - 0.0015)


def test_a_later_sentence_s_flags_are_placed_in_the_whole_text(bench):
    found = bench.candidates([Example("你好！我有三个书。他不有钱。")], None)
    assert [(edit.start, edit.fixes[0]) for edit in bench.reported(found, None)[0]] == [(6, "本"), (10, "没")]
