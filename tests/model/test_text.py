import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from server.model.beam import beam_search
from server.model.guards import may_flag
from server.model.spans import Span
from server.model.tokens import read
from server.text.scripts import detect, fold, to_script
from server.text.sentences import MAX_SENTENCE_CHARS, split_sentences

TEXT = st.text("我書书著髮乾。，！”.,a1２ \t\u3000😀𠮷\ufffc", max_size=300)
seeded = settings(derandomize=True, deadline=None)


@pytest.mark.parametrize(
    ("text", "script", "simplified"),
    [
        ("妳的頭髮為甚麼發亮", "traditional", "你的头发为什么发亮"),
        ("他看著我", None, "他看着我"),
        ("效果顯著的著作", "traditional", "效果显著的著作"),
        ("这么显著的著作", "simplified", "这么显著的著作"),
        ("什么", None, "什么"),
    ],
)
def test_scripts(text, script, simplified):
    assert (detect(text), fold(text)) == (script, simplified)


def test_traditional_forms_follow_their_neighbours():
    assert to_script("只有一只猫在台北", "traditional") == "只有一隻貓在台北"


@seeded
@given(TEXT)
def test_folding_keeps_the_length(text):
    assert len(fold(text)) == len(to_script(text, "traditional")) == len(text)


@seeded
@given(TEXT)
def test_sentences_cover_the_text(text):
    parts = [text[start:end] for start, end in split_sentences(text)]
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert all(0 < len(part) <= MAX_SENTENCE_CHARS for part in parts)


@seeded
@given(TEXT)
def test_a_reading_maps_each_chinese_character_back(text):
    reading = read(text)
    assert len(reading.text) == len(reading.starts)
    assert reading.text.count("书") == text.count("书")
    for at in (at for at, char in enumerate(reading.text) if char == "书"):
        start, end = reading.to_source(at, at + 1)
        assert (text[start:end], reading.from_source(start, end)) == ("书", (at, at + 1))


def test_latin_text_and_numbers_are_single_tokens():
    assert read("2024年我用 iPhone 15 Pro 拍了3.5万张, 给Zoë看.").text == "Y年我用A拍了N万张，给A看。"


@pytest.mark.parametrize(
    ("text", "word", "allowed"),
    [
        ("我叫王在民。", "在", False),
        ("我的名字是田中花。", "花", False),
        ("我看了《在见》。", "在", False),
        ("何老师来了。", "何", False),
        ("我用A拍照。", "A", False),
        ("我叫他在来。", "在", True),
        ("他叫我在说一遍。", "在", True),
    ],
)
def test_names_and_latin_text_are_guarded(text, word, allowed):
    start = text.index(word)
    assert may_flag(text, Span(0, start, start + 1, "S", 1.0)) is allowed


def test_beam_search_finds_what_greedy_search_misses():
    table = {
        (0,): [0, 0.6, 0.4, 0],
        (0, 1): [0.5, 0, 0, 0.5],
        (0, 2): [1, 0, 0, 0],
        (0, 1, 3): [0.8, 0.2, 0, 0],
    }

    def step(_spans, written):
        return np.log(np.array([table.get(tuple(row), [1, 0, 0, 0]) for row in written.tolist()]) + 1e-9)

    for beam in beam_search(step, spans=2, width=3, max_letters=2, margin=5):
        assert [letters for letters, _ in beam] == [(2,), (1,), (1, 3)]
        assert np.exp([score for _, score in beam]) == pytest.approx([0.4, 0.3, 0.24])

    greedy, asked = beam_search(step, spans=2, width=1, max_letters=2, also=[[], [(2,), (1, 3)]])
    assert [letters for letters, _ in greedy] == [(1,)]
    assert [letters for letters, _ in asked] == [(2,), (1, 3)]
    assert np.exp([score for _, score in asked]) == pytest.approx([0.4, 0.24])
