import random

from hypothesis import given, settings
from hypothesis import strategies as st

from training.corpora.example import Example, apply_edits
from training.synthetic.classroom import Corruption
from training.synthetic.lessons import parse, read_lessons, unlike
from training.synthetic.rewrite import corrupt, corrupt_all, join, mend
from training.synthetic.words import WordSlips

CORRECT = "昨天下午我和朋友一起在学校旁边的小饭馆吃了两碗很好吃的面条。"


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 20), st.integers(0, 2), st.text("的了在", max_size=2)), max_size=4),
    st.integers(),
)
def test_labels_always_lead_back_to_the_correct_sentence(errors, seed):
    example = Example(CORRECT)
    for start, length, wrong in errors:
        example = corrupt(example, start, start + length, wrong)
    assert apply_edits(example.text, example.edits) == CORRECT
    mended = mend(example, random.Random(seed))
    assert apply_edits(mended.text, mended.edits) == CORRECT

    crowded = corrupt_all(Example(CORRECT), [Corruption(at, at + size, wrong) for at, size, wrong in errors])
    joined = join(crowded, example)
    assert apply_edits(joined.text, joined.edits) == f"{CORRECT[:-1]}，{CORRECT}"


def test_a_lesson_gives_each_error_alone_and_all_together():
    examples = parse("墙上挂[着|]一[张|个|本]地图。").examples()
    assert [(each.text, "".join(edit.code for edit in each.edits)) for each in examples] == [
        ("墙上挂着一张地图。", ""),
        ("墙上挂一张地图。", "M"),
        ("墙上挂着一个地图。", "S"),
        ("墙上挂着一本地图。", "S"),
        ("墙上挂着一个地图。", "S"),  # the slots are too near to be wrong at once
    ]
    assert parse("[两|二]个人都[没|不]有钱。").examples()[-1].text == "二个人都不有钱。"


def test_every_lesson_is_one_sentence_whose_errors_lead_back_to_it():
    lessons = read_lessons()
    assert len(lessons) > 6000
    for lesson in lessons:
        text = lesson.correct.text
        assert set(text).isdisjoint("[]|") and all(lesson.slots), text
        assert {apply_edits(each.text, each.edits) for each in lesson.examples()} == {text}


def test_lessons_that_resemble_held_out_text_are_left_out():
    lessons = [parse("我昨天买了两[条|个]新裤子。"), parse("桌上有三[本|个]书。")]
    assert unlike(lessons, ["我昨天买了两条裤子。"]) == lessons[1:]


def test_a_slip_is_a_cousin_of_the_word_or_part_of_it():
    slips, rng = WordSlips(["发展", "发现", "苹果"] * 4), random.Random(0)
    assert {slips("它发展了", rng).apply("它发展了")[1:-1] for _ in range(200)} == {
        "发现",
        "发",
        "展",
        "展发",
    }
