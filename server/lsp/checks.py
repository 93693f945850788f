"""Checks a document in the background: after the delay, nearest the edit first, publishing as it goes."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain, groupby
from typing import Any, TypeVar

from lsprotocol import types

from server.checker import CACHED_SENTENCES, Finding, Sentence, Settings, sentences_of
from server.errors import HongbiError
from server.lsp.configuration import Configuration
from server.lsp.diagnostics import diagnostic
from server.lsp.document import Document
from server.lsp.editor import Editor
from server.lsp.loader import Loader
from server.lsp.nearby import excerpt_at

BATCH_CHARS = 80
"""An edit waits for the batch that is running, so batches are small."""
_NEARBY_CHARS = 300
_WHOLE_PASS_AFTER_S = 0.3
_PUBLISH_EVERY_S = 0.25
_PUBLISHING_SHARE = 0.1
"""Each publication repeats all the findings so far, so their share of the time is bounded."""

_WORKER = ThreadPoolExecutor(1, thread_name_prefix="checks")
"""Documents take turns on it, a batch at a time."""

T = TypeVar("T")


class Checks:
    """One document's. Each edit cancels the check before it, so a running check has the present text."""

    def __init__(
        self, document: Document, editor: Editor, configuration: Configuration, loader: Loader
    ) -> None:
        self.document = document
        self._editor = editor
        self._configuration = configuration
        self._loader = loader
        self._task: asyncio.Task[None] | None = None
        self._owed = False
        """Whether the model should read the present text. With `check_on = "save"`, an edit does not ask."""
        self._last_settings: Settings | None = None
        self._published: object = None

    @property
    def unfinished(self) -> bool:
        running = self._task is not None and not self._task.done()
        return running or (self._owed and self._loader.status.state != "error")

    def start(self) -> None:
        self._owed = True
        self._restart(after_edit=False)

    def edited(self) -> None:
        self._owed |= self.document.scope.settings.check_on == "type"
        self._restart(after_edit=True)

    def close(self) -> None:
        for task in filter(None, (self._task, self.document.scope.pull)):
            task.cancel()
        self._send(types.PublishDiagnosticsParams(self.document.uri, []))

    def _restart(self, *, after_edit: bool) -> None:
        if self._task:
            self._task.cancel()
        self._task = self._editor.spawn(self._run(after_edit))

    async def _run(self, after_edit: bool) -> None:
        document = self.document
        if after_edit:
            await asyncio.sleep(document.scope.settings.check_delay_ms / 1000)
        if await self._configuration.reload([document.scope]):
            self._owed = True
        settings = document.scope.settings
        if after_edit and await self._check_nearby(settings):
            await asyncio.sleep(_WHOLE_PASS_AFTER_S)
        try:
            sentences = await _in_worker(_sentences, document, settings)
            try:
                await self._check_all(sentences, settings)
            except HongbiError as error:
                if settings.l1 is None:
                    raise
                self._editor.tell(f"l1: {error}")
                await self._check_all(sentences, replace(settings, l1=None))
        except HongbiError as error:
            self._editor.tell(f"{document.path or document.uri}: {error}")
            await self._check_all([], settings)

    async def _check_nearby(self, settings: Settings) -> bool:
        document, checker = self.document, self._loader.checker
        if not (self._owed and checker.loaded and document.spans and self._last_settings == settings):
            return False
        try:
            where = (document.cursor or 0, document.text, document.markup, document.spans, document.script)
            excerpt = await _in_worker(excerpt_at, *where)
            if not excerpt or sum(len(sentence.text) for sentence in excerpt.sentences) > _NEARBY_CHARS:
                return False
            found = await _in_worker(checker.check_sentences, excerpt.sentences, settings)
        except HongbiError:  # the whole pass meets it again, and reports it
            return False
        document.fill(excerpt, chain.from_iterable(found))
        return self._publish(final=False)

    async def _check_all(self, sentences: Sequence[Sentence], settings: Settings) -> None:
        document, checker = self.document, self._loader.checker
        use_model = self._owed and checker.loaded
        if use_model and sentences and (notice := checker.l1_notice(settings)):
            self._editor.tell(notice, types.MessageType.Info)
        known = await _in_worker(lambda: [checker.cached(sentence, settings) for sentence in sentences])
        waiting = [index for index, findings in enumerate(known) if findings is None]
        standing = _by_sentence(document.findings)  # shown until their turn comes, so nothing flickers
        found = [
            standing.get((sentence.start, sentence.text), []) if findings is None else findings
            for sentence, findings in zip(sentences, known, strict=True)
        ]
        document.spans = [(sentence.start, sentence.end) for sentence in sentences]
        document.script = sentences[0].script if sentences else document.script
        self._last_settings = settings

        if use_model:
            due = 0.0
            for batch in _batches(sentences, waiting, document.cursor or 0):
                results = await _in_worker(checker.check_sentences, [sentences[at] for at in batch], settings)
                for index, findings in zip(batch, results, strict=True):
                    found[index] = findings
                if (now := time.monotonic()) >= due:
                    document.findings = [*chain.from_iterable(found)]
                    if self._publish(final=False):
                        due = now + max(_PUBLISH_EVERY_S, (time.monotonic() - now) / _PUBLISHING_SHARE)
        elif waiting:
            self._loader.retry_if_due()

        complete = use_model or not waiting
        document.findings = [*chain.from_iterable(found)]
        self._publish(final=complete)
        self._owed &= not complete

    def _publish(self, *, final: bool) -> bool:
        """False if there is nothing to say yet: an empty first publication would claim a clean text."""
        document = self.document
        shown = document.shown()
        if not (final or shown or self._published):
            return False
        content = (document.version, shown, document.scope.settings.severity)
        if content != self._published:
            self._published = content
            diagnostics = [diagnostic(document, finding) for finding in shown]
            self._send(types.PublishDiagnosticsParams(document.uri, diagnostics, document.version))
        return True

    def _send(self, params: types.PublishDiagnosticsParams) -> None:
        self._editor.server.text_document_publish_diagnostics(params)


async def _in_worker(work: Callable[..., T], *arguments: Any) -> T:
    return await asyncio.get_running_loop().run_in_executor(_WORKER, work, *arguments)


def _sentences(document: Document, settings: Settings) -> list[Sentence]:
    if document.path and settings.excludes(document.path):
        return []
    sentences = sentences_of(document.text, document.markup)
    if len(sentences) > CACHED_SENTENCES:
        raise HongbiError(
            f"over {CACHED_SENTENCES:,} sentences is too long for the editor; use `hongbi lint`"
        )
    return sentences


def _by_sentence(findings: Sequence[Finding]) -> dict[tuple[int, str], list[Finding]]:
    groups = groupby(findings, lambda finding: (finding.sentence_start, finding.sentence))
    return {key: list(group) for key, group in groups}


def _batches(sentences: Sequence[Sentence], waiting: Sequence[int], cursor: int) -> Iterator[list[int]]:
    def distance(index: int) -> int:
        return max(sentences[index].start - cursor, cursor - sentences[index].end)

    batch: list[int] = []
    size = 0
    for index in sorted(waiting, key=distance):
        batch.append(index)
        size += len(sentences[index].text)
        if size >= BATCH_CHARS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
