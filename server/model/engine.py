"""Sentences in, flags out."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from server.flag import Flag
from server.kinds import Level, Script
from server.model.evidence import gather
from server.model.folder import ModelFolder
from server.model.judge import Judge, Verdict, shown
from server.model.packs import Pack, load_pack
from server.model.proposals import Option, Proposal, Proposer
from server.model.second_look import BEYOND_DOUBT, Contest, settled, unmended
from server.model.store import Progress, ensure_model
from server.model.tokens import Reading, read
from server.model.usage import Usage
from server.text.scripts import detect, fold, to_script

_LARGEST_SHARE_CHARS = 2000


@dataclass(frozen=True)
class Judged:
    """A flag before any level's threshold."""

    flag: Flag
    verdict: Verdict
    proposal: Proposal = field(compare=False)


class Engine:
    def __init__(
        self,
        model: Path | None = None,
        *,
        provider: str | None = None,
        threads: int | None = None,
        progress: Progress | None = None,
        low_latency: bool = False,
    ) -> None:
        """Each thread takes sentences of its own, which is fastest; with `low_latency`, all work on each."""
        folder = ModelFolder(model)
        self._model, self._weights_sha256 = model, folder.read_config()[1]
        self._workers = 1 if low_latency else threads or os.cpu_count() or 1
        self.judge = Judge.load(folder)
        graphs = ensure_model(model, progress)
        self.proposer = Proposer(graphs, Usage(folder), provider, threads if low_latency else 1)

    def check(
        self,
        sentences: Sequence[str],
        *,
        level: Level = "balanced",
        pack: Path | None = None,
        script: Script = "simplified",
    ) -> list[list[Flag]]:
        """`script` is the document's: it serves where a sentence does not show its own."""
        adapted = load_pack(pack, self._weights_sha256, self._model) if pack else None

        def check_share(share: list[int]) -> list[list[Flag]]:
            found = self.judged([sentences[i] for i in share], self.judge.floors[level], adapted, script)
            return self.decide(found, level, adapted)

        shares, flags = _share_out(sentences, self._workers), dict[int, list[Flag]]()
        with ThreadPoolExecutor(self._workers) as pool:
            for share, found in zip(
                shares, (pool.map if shares[1:] else map)(check_share, shares), strict=True
            ):
                flags.update(zip(share, found, strict=True))
        return [flags[index] for index in range(len(sentences))]

    def thresholds(self, pack: Pack | None) -> dict[str, float]:
        return self.judge.thresholds | (pack.thresholds if pack else {})

    def judged(
        self, sentences: Sequence[str], floor: float, pack: Pack | None = None, script: Script = "simplified"
    ) -> list[list[Judged]]:
        """Each sentence's candidates in order, wherever the taggers' probability reaches `floor`."""
        readings, safe = [read(fold(sentence)) for sentence in sentences], self.thresholds(pack)["safe"]
        results: list[list[Judged]] = [[] for _ in sentences]
        proposals = self.proposer.propose([reading.text for reading in readings], floor, pack)
        for evidence in gather(proposals, self.proposer.usage):
            proposal, verdict = evidence.proposal, self.judge(evidence, pack)
            sentence, reading, best = sentences[proposal.sentence], readings[proposal.sentence], verdict.best
            start, end = reading.to_source(best.start, best.end)
            written = [_as_written(sentence, reading, best._replace(fix=f), script) for f in verdict.fixes]
            if fixes := tuple(fix for fix in dict.fromkeys(written) if fix != sentence[start:end]):
                sure = verdict.fix_confidence >= safe and fixes[0] == written[0]
                flag = Flag(start, end, best.code, verdict.confidence, fixes, sure)
                results[proposal.sentence].append(Judged(flag, verdict, proposal))
        return [sorted(judged, key=lambda each: each.flag.start) for judged in results]

    def decide(self, found: Sequence[Sequence[Judged]], level: Level, pack: Pack | None) -> list[list[Flag]]:
        """Each sentence's flags. The second look goes by `balanced`, so each level holds the one before."""
        thresholds = self.thresholds(pack)

        def passes(each: Judged, level: Level) -> bool:
            return each.proposal.nearby >= self.judge.floors[level] and shown(each.verdict, level, thresholds)

        passed = [[each for each in judged if passes(each, level)] for judged in found]
        trusted = {e.proposal: e.verdict for judged in passed for e in judged if passes(e, "balanced")}
        trials = [(v.best, proposal) for proposal, v in trusted.items() if v.fix_confidence < BEYOND_DOUBT]
        for proposal in unmended(trials, self.proposer, pack):
            del trusted[proposal]
        if level != "thorough":  # which shows guesses
            passed = [[each for each in judged if each.proposal in trusted] for judged in passed]

        contests: list[Contest] = []
        for judged in passed:
            if len(judged) > 1 and (leading := [each for each in judged if each.proposal in trusted]):
                surest = max(leading, key=lambda each: each.verdict.confidence)
                contests.append((surest.verdict.best, [e.proposal for e in judged if e is not surest]))
        rivals = set(settled(contests, self.proposer, pack))
        return [[each.flag for each in judged if each.proposal not in rivals] for judged in passed]


def _share_out(sentences: Sequence[str], workers: int) -> list[list[int]]:
    """Groups of sentences of like length. They shrink towards the end, so that workers finish together."""
    left, room, shares = sum(map(len, sentences)), 0.0, list[list[int]]()
    for index in sorted(range(len(sentences)), key=lambda index: -len(sentences[index])):
        if room <= 0:
            room = min(left / (2 * workers - 1), _LARGEST_SHARE_CHARS)
            shares.append([])
        shares[-1].append(index)
        room -= len(sentences[index])
        left -= len(sentences[index])
    return shares


def _as_written(sentence: str, reading: Reading, option: Option, script: Script) -> str:
    """A fix in the writer's script, with the writer's own variants of the characters that it keeps."""
    if option.code == "W":
        pivot = (reading.text[option.start : option.end] * 2).index(option.fix)
        start, end = reading.to_source(option.start, option.end)
        middle = reading.starts[option.start + pivot]
        return sentence[middle:end] + sentence[start:middle]
    before, after = reading.text[: option.start][-3:], reading.text[option.end :][:3]
    old, new = (
        to_script(before + text + after, detect(sentence) or script)[len(before) :][: len(text)]
        for text in (reading.text[option.start : option.end], option.fix)
    )
    # Matched as converted, since 发 is 發 in one word and 髮 in another.
    kept = {form: sentence[at] for form, at in zip(old, reading.starts[option.start :], strict=False)}
    return "".join(kept.get(form, form) for form in new)
