"""The shipped counts."""

import pytest

from server.errors import HongbiError
from server.model.folder import ModelFolder
from server.model.usage import Usage


@pytest.fixture(scope="module")
def usage():
    return Usage(ModelFolder())


def test_a_word_reads_better_than_a_string_that_is_none(usage):
    word, no_word = usage.fluency("经济", ["发展", "发战"], "得很快")
    assert word > no_word + 3


def test_a_score_does_not_depend_on_the_others_asked_for(usage):
    middles = ["", "本", "𠮷\ud800", "很多很多"]
    alone = [usage.fluency("", [middle], "书")[0] for middle in middles]
    assert usage.fluency("", middles, "书") == pytest.approx(alone)


def test_suggestions_come_from_sounds_and_from_other_learners(usage):
    assert "问题" in usage.suggest("这个", "问提", "很难")
    assert "了解" in usage.suggest("我", "知道", "他")
    assert usage.suggest("我", "", "他") == []


def test_a_damaged_file_gets_a_message(tmp_path):
    folder = ModelFolder(tmp_path)
    folder.usage.write_bytes(ModelFolder().usage.read_bytes()[:1000])
    with pytest.raises(HongbiError, match="missing or damaged"):
        Usage(folder)
