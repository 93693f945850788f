"""The dev data that the judge is fitted on, and the networks' evidence about it."""

from collections.abc import Iterator
from dataclasses import dataclass

from server.model.evidence import Evidence, gather
from server.model.proposals import Option, Proposer
from server.model.tokens import read
from server.text.scripts import fold
from server.text.sentences import split_sentences
from training.corpora.example import Edit, Example, folded
from training.corpora.splits import Corpora
from training.scoring import classroom
from training.scoring.marks import Marks, marks_of


@dataclass(frozen=True)
class Case:
    source: str
    example: int
    evidence: Evidence
    marks: dict[Option, Marks]


def dev_sets(corpora: Corpora) -> dict[str, list[Example]]:
    drills = classroom.load("dev", corpora)
    return {
        "cged": corpora.cged_dev,
        "corrected": [
            Example(unit.references[0]) for unit in corpora.cged_dev if unit.edits and unit.references
        ],
        "classroom": drills,
        "twins": [Example(drill.references[0]) for drill in drills],
        "tatoeba": corpora.tatoeba.dev,
        "wikipedia": corpora.wikipedia.dev,
    }


def cases(source: str, examples: list[Example], proposer: Proposer, floor: float) -> Iterator[Case]:
    parts = [
        (index, start, read(fold(example.text[start:end])))
        for index, example in enumerate(examples)
        for start, end in split_sentences(example.text)
    ]
    for evidence in gather(
        proposer.propose([reading.text for _, _, reading in parts], floor), proposer.usage
    ):
        index, offset, reading = parts[evidence.proposal.sentence]
        example, marks = folded(examples[index]), {}
        for option in evidence.options:
            start, end = (offset + at for at in reading.to_source(option.start, option.end))
            marks[option] = marks_of(Edit(start, end, option.code, (option.fix,)), example)
        yield Case(source, index, evidence, marks)
