import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol import types

from server.lsp.positions import Positions
from tests.lsp.client import E, position_in


def test_astral_characters(each_client):
    buffer = each_client.open("😀𠮷有三个书。")
    (diagnostic,) = buffer.diagnostics()
    start, end = {"utf-8": (14, 17), "utf-16": (6, 7), "utf-32": (4, 5)}[each_client.encoding]
    assert diagnostic["range"] == {
        "start": {"line": 0, "character": start},
        "end": {"line": 0, "character": end},
    }
    assert buffer.fixed(4) == "😀𠮷有三本书。"
    assert buffer.hover(4)["range"] == diagnostic["range"]


@pytest.mark.parametrize(
    ("separator", "line"),
    [("\n", 1), ("\r\n", 1), ("\r", 1), ("\u2028", 0), ("\u2029", 0), ("\x85", 0), ("\f", 0), ("\v", 0)],
)
def test_only_lf_crlf_and_cr_end_a_line(each_client, separator, line):
    buffer = each_client.open(f"你好。{separator}")
    buffer.change(buffer.text + E)
    assert [one["range"]["start"]["line"] for one in buffer.diagnostics()] == [line]
    assert buffer.underlined() == ["个"]
    assert buffer.fixed(buffer.text.index("个")) == f"你好。{separator}我有三本书。"


def test_the_last_line_needs_no_line_end(each_client):
    buffer = each_client.open(f"你好。\n{E}")
    assert buffer.underlined() == ["个"]
    assert buffer.hover(len(buffer.text)) is None


def test_a_missing_word_is_widened_so_that_it_shows(each_client):
    buffer = each_client.open("😀。\n他我的朋友。")
    assert [one["code"] for one in buffer.diagnostics()] == ["M"]
    assert buffer.underlined() == ["他我"]
    assert buffer.fixed(3) == "😀。\n他是我的朋友。"


@pytest.mark.parametrize(
    "before", ["   ", "\t", "\u3000\u3000", "👩‍👩‍👧！", "Hello! ", "𠮷𪚥龘。", "\ufeff", "\ud83d。"]
)
def test_unknown_characters_do_not_shift_the_range(each_client, before):
    buffer = each_client.open(before + E)
    offset = len(before) + 3
    assert (offset, offset + 1) in [buffer.span(one["range"]) for one in buffer.diagnostics()]
    assert buffer.fixed(offset) == before + "我有三本书。"


def test_a_repeated_sentence_has_its_own_range_and_fix(each_client):
    buffer = each_client.open(E + E)
    assert [buffer.span(one["range"]) for one in buffer.diagnostics()] == [(3, 4), (9, 10)]
    assert buffer.fixed(3) == "我有三本书。" + E
    assert buffer.fixed(9) == E + "我有三本书。"


def test_three_errors_in_a_sentence(each_client):
    text = "我有三个书，他不有钱，我昨天去了了商店。"
    buffer = each_client.open(text)
    assert buffer.underlined() == ["个", "不", "了"]
    fixed = [buffer.fixed(buffer.span(one["range"])[0]) for one in buffer.diagnostics()]
    assert fixed == [text.replace("个", "本"), text.replace("不", "没"), text.replace("了了", "了")]
    whole = buffer.action(3, "this sentence")
    assert buffer.edited(whole["edit"]) == "我有三本书，他没有钱，我昨天去了商店。"


def test_a_ranged_change_is_understood_too(each_client):
    buffer = each_client.open("😀\u2028。我有三本书。")
    change = {"range": {"start": buffer.position(6), "end": buffer.position(7)}, "text": "个"}
    buffer.text, buffer.version = "😀\u2028。" + E, 2
    each_client.notify(
        "textDocument/didChange",
        {"textDocument": {"uri": buffer.uri, "version": 2}, "contentChanges": [change]},
    )
    assert buffer.underlined() == ["个"]


@pytest.mark.parametrize(
    ("language", "text", "fixed"),
    [
        ("markdown", f"`{E}`\n\n😀。我有三**个**书。", f"`{E}`\n\n😀。我有三**本**书。"),
        ("latex", f"% {E}\n我有三\\textbf{{个}}书。", f"% {E}\n我有三\\textbf{{本}}书。"),
        ("html", f"<!-- {E} --><p>我有三<b>个</b>书。</p>", f"<!-- {E} --><p>我有三<b>本</b>书。</p>"),
    ],
)
def test_a_fix_keeps_the_markup(each_client, language, text, fixed):
    buffer = each_client.open(text, language=language)
    assert buffer.underlined() == ["个"]
    assert buffer.fixed(text.rindex("个")) == fixed


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    text=st.text("aé中😀\n\r\u2028\f", max_size=20),
    encoding=st.sampled_from(["utf-8", "utf-16", "utf-32"]),
    random=st.randoms(),
)
def test_positions_agree_with_a_plain_count_in_any_order(text, encoding, random):
    positions = Positions(text, encoding)
    offsets = [offset for offset in range(len(text) + 1) if text[max(offset - 1, 0) : offset + 1] != "\r\n"]
    for offset in random.sample(offsets, len(offsets)):
        position = positions.position(offset)
        assert {"line": position.line, "character": position.character} == position_in(text, offset, encoding)
        assert positions.offset(position) == offset


def test_positions_out_of_bounds_are_clamped():
    positions = Positions("a😀\r\nb", "utf-16")
    assert positions.offset(types.Position(0, 2)) == 1
    assert positions.offset(types.Position(0, 99)) == 2
    assert positions.offset(types.Position(9, 0)) == 5
