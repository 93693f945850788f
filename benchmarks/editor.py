"""Times a language server as an editor meets it."""

import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

import psutil

from tests.lsp.client import HONGBI, Client


@dataclass(frozen=True)
class Server:
    command: tuple[str, ...]
    settings: dict[str, Any]
    publishes_early: bool
    """Whether it publishes before a check has ended, so that one must wait for the finding itself."""


def hongbi() -> Server:
    return Server((str(HONGBI), "serve"), {}, publishes_early=True)


def ltex(program: str) -> Server:
    return Server((program,), {"language": "zh-CN"}, publishes_early=False)


class Editor:
    def __init__(self, server: Server, folder: Path) -> None:
        self._server = server
        self._started = time.perf_counter()
        self._client = Client(folder, command=server.command)
        self._client.settings = server.settings
        self._client.initialize()

    def first_diagnostics_s(self, paragraphs: list[str]) -> float:
        """From the start of the process."""
        self.open(paragraphs)
        self._await(0, None)
        return time.perf_counter() - self._started

    def open(self, paragraphs: list[str]) -> None:
        self._buffer = self._client.open("\n\n".join(paragraphs) + "\n\n", language="markdown")

    def settle(self) -> list[dict[str, Any]]:
        """The diagnostics of the whole document, once it is checked."""
        if self._server.publishes_early:
            return self._buffer.diagnostics()
        return self._client.wait(self._buffer.publications)[-1]["diagnostics"]

    def edits_s(self, sentences: list[str], *, flagged: bool) -> tuple[float, float]:
        """Medians: from typing a new sentence to its diagnostics, and from asking for fixes to the reply.

        With `flagged`, hongbi's diagnostics count only if they mark the new sentence.
        """
        edits, fixes = [], []
        for sentence in sentences:
            time.sleep(0.6)
            offset, line = len(self._buffer.text), self._buffer.text.count("\n")
            seen, start = len(self._buffer.publications()), time.perf_counter()
            self._buffer.change(self._buffer.text + sentence + "\n\n")
            self._await(seen, line if flagged else None)
            edits.append(time.perf_counter() - start)
            start = time.perf_counter()
            self._buffer.actions(offset, offset + len(sentence))
            fixes.append(time.perf_counter() - start)
        return median(edits), median(fixes)

    def memory_mb(self) -> float:
        process = psutil.Process(self._client.process.pid)
        return sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]) / 1e6

    def close(self) -> None:
        for child in psutil.Process(self._client.process.pid).children(recursive=True):
            child.kill()
        self._client.stop()

    def _await(self, seen: int, line: int | None) -> None:
        def answers(publication: dict[str, Any]) -> bool:
            lines = [found["range"]["start"]["line"] for found in publication["diagnostics"]]
            current = publication.get("version") == self._buffer.version
            return not self._server.publishes_early or (current and (line is None or line in lines))

        self._client.wait(lambda: any(map(answers, self._buffer.publications()[seen:])))
