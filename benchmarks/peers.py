"""hongbi, ltex-ls and the baseline on the same text, in one run."""

import json
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks.baseline import Baseline
from benchmarks.editor import Editor, Server, hongbi, ltex
from benchmarks.interfaces import run_hongbi
from benchmarks.texts import Texts
from server.checker import Checker
from training.corpora.example import Edit, Example
from training.scoring.marks import is_near

EDITS = 21


def rows(texts: Texts, ltex_program: str, folder: Path) -> Iterator[list[str]]:
    opening, long_document = texts.paragraphs(2000)[:15], texts.paragraphs(12_000)
    checker = Checker()
    flagged = [sentence for sentence in texts.sentences(8 * EDITS, 30, wrong=True) if checker.check(sentence)]
    typical, essays = texts.sentences(EDITS, 30), texts.examples(100_000)
    del checker

    def session(server: Server, bulk: bool = False) -> dict[str, float]:
        with closing(Editor(server, folder)) as editor:
            result = {"start": editor.first_diagnostics_s(opening)}
            editor.settle()
            editor.open(long_document)
            editor.settle()
            result["edit"], _ = editor.edits_s(typical, flagged=False)
            result["flag"], result["fixes"] = editor.edits_s(flagged[:EDITS], flagged=True)
            result["memory"] = editor.memory_mb()
            if bulk:
                start = time.perf_counter()
                editor.open([example.text for example in essays])
                places = [(one["range"]["start"], one["range"]["end"]) for one in editor.settle()]
                result["bulk"] = time.perf_counter() - start
                spans = [(a["line"] // 2, a["character"], b["character"]) for a, b in places]
                result["found"] = _real_errors(spans, essays)
            return result

    ours, theirs = session(hongbi()), session(ltex(ltex_program), bulk=True)

    path = folder / "essays.txt"
    path.write_text("\n".join(example.text for example in essays), "utf-8")
    lint_s, output = run_hongbi("lint", "--no-cache", "--format", "json", str(path))
    spans = [(one["line"] - 1, one["column"] - 1, one["end_column"] - 1) for one in json.loads(output)]
    characters = sum(len(example.text) for example in essays)

    baseline = Baseline()
    sentence_s = median(baseline.seconds([sentence]) for sentence in typical)
    baseline_s = baseline.seconds([example.text for example in essays])

    yield ["Measure", "hongbi", "Peer", "Peer's figure", "Ratio; above 1 is better"]
    for name, unit, mine, peer, other in [
        ("Process start to first diagnostics, 15 paragraphs", "s", ours["start"], "ltex-ls", theirs["start"]),
        ("Edit to diagnostics, any new sentence", "s", ours["edit"], "ltex-ls", theirs["edit"]),
        ("Edit to diagnostics, any new sentence", "s", ours["edit"], "baseline", sentence_s),
        ("Edit to diagnostics, a sentence that hongbi flags", "s", ours["flag"], "ltex-ls", theirs["flag"]),
        ("Edit to diagnostics, a sentence that hongbi flags", "s", ours["flag"], "baseline", sentence_s),
        ("Quick fixes, request to reply", "s", ours["fixes"], "checking the sentence", ours["flag"]),
        ("Server memory after that work", "MB", ours["memory"], "ltex-ls", theirs["memory"]),
    ]:
        yield [name, f"{mine:.3g} {unit}", peer, f"{other:,.4g} {unit}", f"{other / mine:.1f}×"]
    for name, mine, peer, other in [
        ("`lint`, characters a second", characters / lint_s, "baseline", characters / baseline_s),
        ("`lint`, characters a second", characters / lint_s, "ltex-ls", characters / theirs["bulk"]),
        (
            "Real errors found a second",
            _real_errors(spans, essays) / lint_s,
            "ltex-ls",
            theirs["found"] / theirs["bulk"],
        ),
    ]:
        yield [name, f"{mine:,.0f}", peer, f"{other:,.0f}", f"{mine / other:.2g}×"]


def _real_errors(spans: list[tuple[int, int, int]], examples: list[Example]) -> int:
    """How many marked errors have a flag within a character."""
    return len(
        {
            (index, mark)
            for index, start, end in spans
            for mark in examples[index].edits
            if is_near(Edit(start, end, "S"), Example("", (mark,)))
        }
    )
