"""What the shipped model promises its users."""

from itertools import pairwise
from pathlib import Path

import pytest

from server.kinds import LEVELS
from server.model.engine import Engine, _as_written
from server.model.proposals import Option
from server.model.tokens import read
from server.text.scripts import detect, fold, to_script
from server.text.sentences import split_sentences

ESSAY = (Path(__file__).parents[2] / "examples/essay.txt").read_text("utf-8")
SENTENCES = [line[start:end] for line in ESSAY.splitlines() for start, end in split_sentences(line)]


@pytest.fixture(scope="module")
def engine():
    return Engine()


def fixed(sentence, flags):
    for flag in reversed(flags):
        sentence = sentence[: flag.start] + flag.fixes[0] + sentence[flag.end :]
    return sentence


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("我有三个书。", "我有三本书。"),
        ("我買了三個書。", "我買了三本書。"),
        ("我昨天去了了商店。", "我昨天去了商店。"),
        ("我学习中文在北京。", "我在北京学习中文。"),
        ("我對中國文化很感興趣，可是我的朋有不喜歡。", "我對中國文化很感興趣，可是我的朋友不喜歡。"),
        ("我中国文化很感兴趣。", "我对中国文化很感兴趣。"),
    ],
)
def test_each_type_of_error_is_fixed_and_the_fix_stands(engine, wrong, right):
    on_wrong, on_right = engine.check([wrong, right])
    assert (fixed(wrong, on_wrong), on_right) == (right, [])


@pytest.mark.parametrize(
    "sentence",
    [
        "我叫王在民。",
        "我用iPhone 15拍照。",
        "她的頭髮很長，看著很漂亮。",
        "这本书一共有1,250页，卖39.9元。",
        "请先运行\ufffc，再打开文件。",
        "😀",
    ],
)
def test_correct_sentences_are_left_alone(engine, sentence):
    assert engine.check([sentence]) == [[]]


@pytest.mark.parametrize("script", ["simplified", "traditional"])
def test_fixes_are_distinct_in_the_writers_script_and_never_conflict(engine, script):
    sentences = [to_script(sentence, script) for sentence in SENTENCES]
    found = engine.check(sentences, level="thorough", script=script)
    assert sum(map(len, found)) >= 5
    for sentence, flags in zip(sentences, found, strict=True):
        assert all(first.end < second.start for first, second in pairwise(flags))
        for flag in flags:
            original = sentence[flag.start : flag.end]
            assert 1 <= len(set(flag.fixes)) == len(flag.fixes) <= 3
            assert original not in flag.fixes
            assert all(detect(fix) in (script, None) for fix in flag.fixes)
            assert flag.code != "W" or all(sorted(fix) == sorted(original) for fix in flag.fixes)


def test_each_level_holds_the_one_before(engine):
    thresholds = engine.thresholds(None)
    assert thresholds["precise"] > thresholds["balanced"] > thresholds["thorough"]
    precise, balanced, thorough = (engine.check(SENTENCES, level=level) for level in LEVELS)
    for flags in zip(precise, balanced, thorough, strict=True):
        assert set(flags[0]) <= set(flags[1]) <= set(flags[2])


def test_flags_depend_on_neither_the_batch_nor_the_threads(engine):
    neighbours = [sentence[::-1] for sentence in SENTENCES]
    together = engine.check(neighbours + SENTENCES, level="thorough")[len(neighbours) :]
    single = Engine(low_latency=True)
    assert together == [single.check([sentence], level="thorough")[0] for sentence in SENTENCES]


@pytest.mark.parametrize(
    ("sentence", "fix", "written"),
    [
        ("我們聯繫很好。", "关系", "關係"),
        ("她的發現很長。", "头发", "頭髮"),
        ("這個麵條很難。", "方面", "方面"),
        ("這個裏頭很亮。", "里面", "裏面"),
    ],
)
def test_a_kept_character_takes_the_form_of_its_new_word_or_the_writer_s_variant(sentence, fix, written):
    assert _as_written(sentence, read(fold(sentence)), Option(2, 4, "S", fix), "traditional") == written
