"""The fixed splits. They depend on the corpora alone, never on a run's seed."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from zipfile import ZipFile

from server.text.scripts import HAN, fold
from training.corpora import cged, clean, sgml, sighan, tocfl
from training.corpora.example import Dropped, Example, apply_edits, folded, sentences

RESERVED_SENTENCES = {
    **dict.fromkeys(("ja", "en", "ko", "vi", "id"), 1200),
    **dict.fromkeys(("th", "fr", "es", "de", "ru", "nl", "cs", "mn", "sv"), 900),
}
"""For each first language, about how many sentences the encoder is never tuned on."""

_CGED_TESTS = {
    "2016": ("CGED16_HSK_Test_Input.txt", "CGED16_HSK_Test_Truth.txt"),
    "2017": ("test.HSK.Input.txt", "test.truth.txt"),
    "2018": ("test_CGED2018.xml", "test_truth0.txt"),
}
_NOT_HAN = re.compile(f"[^{HAN}]")


@dataclass(frozen=True)
class Split:
    train: list[Example]
    dev: list[Example]
    test: list[Example]


class Overlap:
    """Knows text that shares a whole sentence, or a run of 15 characters, with some examples."""

    RUN_CHARS = 15

    def __init__(self, examples: Iterable[Example]) -> None:
        self._keys = {key for example in examples for key in self._keys_of(example)}

    def __contains__(self, example: Example) -> bool:
        return not self._keys.isdisjoint(self._keys_of(example))

    def _keys_of(self, example: Example) -> Iterator[str]:
        for text in map(fold, {example.text, apply_edits(example.text, example.edits)}):
            yield from (text[at : at + self.RUN_CHARS] for at in range(len(text) - self.RUN_CHARS + 1))
            yield from filter(None, (_NOT_HAN.sub("", part) for part in re.split("[。！？!?]", text)))


class Corpora:
    """Every split, read on first use. Training sets are folded sentences; the rest are as written."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.dropped = Dropped()

    @cached_property
    def cged_tests(self) -> dict[str, list[Example]]:
        tests = {}
        for year, names in _CGED_TESTS.items():
            inputs, truth = (sgml.load(self.folder / "cged" / year / name) for name in names)
            tests[year] = list(cged.read_test(inputs, truth, self.dropped))
        return tests

    @cached_property
    def cged_dev(self) -> list[Example]:
        units = cged.read_xml(sgml.load(self.folder / "cged/2021/test_2021.xml"), self.dropped)
        tests = Overlap(unit for units in self.cged_tests.values() for unit in units)
        return self.without(tests, units, "CGED 2021: overlaps a test set")

    @cached_property
    def hsk_train(self) -> list[Example]:
        with ZipFile(self.folder / "cged/2016/CGED16_TrainingData.zip") as archive:
            markup = archive.read("CGED16_HSK_Train_All.txt").decode("utf-8-sig").replace("\r\n", "\n")
        markup += sgml.load(self.folder / "cged/2018/train_CGED2018.xml")
        return self.for_training(cged.read_xml(markup, self.dropped), "HSK")

    @cached_property
    def l1_tasks(self) -> dict[str, Split]:
        """Each first language's reserved sentences: whole essays, over half of them for training."""
        tasks = {l1: Split([], [], []) for l1 in RESERVED_SENTENCES}
        for essay in sorted(self._tocfl_essays, key=_rank):
            examples = self._tocfl_essays[essay]
            if (l1 := examples[0].l1) is not None:
                task = tasks[l1]
                if len(task.train) + len(task.dev) + len(task.test) < RESERVED_SENTENCES[l1]:
                    shares = [(task.train, 2.4), (task.dev, 1), (task.test, 1)]
                    min(shares, key=lambda share: len(share[0]) / share[1])[0].extend(examples)
        return tasks

    @cached_property
    def tocfl_train(self) -> list[Example]:
        """The essays that are not reserved, with SIGHAN's wrong characters put back into them."""
        reserved = {example.essay for example in self._reserved}
        misspelt = {}
        for path in sorted((self.folder / "sighan").glob("*.sgml")):
            for passage in sighan.read_passages(sgml.load(path), self.dropped):
                for sentence in sentences(folded(passage), self.dropped):
                    if sentence.edits and sentence.essay not in reserved:
                        misspelt[apply_edits(sentence.text, sentence.edits)] = sentence
        examples = [
            _misspell(example, misspelt.pop(example.text, None))
            for essay, examples in self._tocfl_essays.items()
            if essay not in reserved
            for example in map(folded, examples)
        ]
        return self.for_training([*examples, *misspelt.values()], "TOCFL and SIGHAN")

    @cached_property
    def tatoeba(self) -> Split:
        distinct = {
            _NOT_HAN.sub("", fold(example.text)): example
            for example in clean.read_tatoeba(self.folder / "clean/cmn_sentences.tsv")
        }
        dev, test = ([e for key, e in distinct.items() if _rank(key) % 40 == part] for part in (0, 1))
        rest = self.without(Overlap([*dev, *test]), distinct.values(), "Tatoeba: held out")
        learners = Overlap([*self.hsk_train, *self.tocfl_train])
        dev, test = (
            self.without(learners, part, "Tatoeba: held out, but a learner wrote it too")
            for part in (dev, test)
        )
        return Split(self.for_training(rest, "Tatoeba"), dev, test)

    @cached_property
    def wikipedia(self) -> Split:
        dev, test = (
            clean.read_conllu(self.folder / f"clean/zh_gsdsimp-ud-{part}.conllu") for part in ("dev", "test")
        )
        paragraphs = clean.read_drcd(self.folder / "clean/DRCD_dev.json")
        rest = self.without(Overlap([*dev, *test]), paragraphs, "DRCD: overlaps GSDSimp")
        return Split(self.for_training(rest, "DRCD"), dev, test)

    def for_training(self, examples: Iterable[Example], name: str) -> list[Example]:
        """Distinct folded sentences that overlap no held-out learner text."""
        parts = {s.text: s for example in examples for s in sentences(folded(example), self.dropped)}
        return self.without(self._held_out, parts.values(), f"{name}: overlaps held-out text")

    def unseen(self, examples: Iterable[Example], reason: str) -> list[Example]:
        """Those that overlap no training text, whether as written or as corrected."""
        return self.without(self._trained_on, examples, reason)

    @cached_property
    def _trained_on(self) -> Overlap:
        return Overlap([*self.hsk_train, *self.tocfl_train, *self.tatoeba.train])

    @cached_property
    def _tocfl_essays(self) -> dict[str, list[Example]]:
        essays = defaultdict(list)
        for path in sorted((self.folder / "tocfl").glob("*.sgml")):
            for paragraph in tocfl.read_essays(sgml.load(path), self.dropped):
                for sentence in sentences(paragraph, self.dropped):
                    essays[paragraph.essay].append(sentence)
        return essays

    @cached_property
    def _reserved(self) -> list[Example]:
        return [example for task in self.l1_tasks.values() for example in task.train + task.dev + task.test]

    @cached_property
    def _held_out(self) -> Overlap:
        tests = (unit for units in self.cged_tests.values() for unit in units)
        return Overlap([*tests, *self.cged_dev, *self._reserved])

    def without(self, overlap: Overlap, examples: Iterable[Example], reason: str) -> list[Example]:
        everything = list(examples)
        kept = [example for example in everything if example not in overlap]
        self.dropped[reason] += len(everything) - len(kept)
        return kept


def _misspell(example: Example, spelling: Example | None) -> Example:
    if spelling is None:
        return example
    text, edits = list(example.text), list(example.edits)
    for edit in spelling.edits:
        if not any(edit.collides(other) for other in example.edits):
            text[edit.start] = spelling.text[edit.start]
            edits.append(edit)
    return replace(example, text="".join(text), edits=tuple(sorted(edits)))


def _rank(key: str) -> int:
    return zlib.crc32(key.encode())
