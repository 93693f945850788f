"""Keeps the encoder's outputs on disk: no pack changes them."""

import hashlib
import sqlite3
from pathlib import Path
from typing import Any

import numpy as np

from server.errors import HongbiError
from server.model.sessions import Session
from server.model.spans import Floats


class Memo(Session):
    """Stands in for the encoder's session. It relies on no row of a batch affecting another."""

    def __init__(self, session: Session, path: Path) -> None:
        self._inner, self._path = session, path
        path.parent.mkdir(exist_ok=True)
        self._database = sqlite3.connect(path, timeout=600)
        self._execute("PRAGMA synchronous = OFF")
        self._execute("CREATE TABLE IF NOT EXISTS outputs (key BLOB PRIMARY KEY, width INTEGER, value BLOB)")

    def __call__(self, **inputs: Any) -> Floats:
        ids = inputs["ids"]
        keys = [hashlib.sha256(row.tobytes()).digest() for row in ids]
        found = {
            row: np.frombuffer(value, np.float32).reshape(-1, width)
            for row, key in enumerate(keys)
            for width, value in self._execute("SELECT width, value FROM outputs WHERE key = ?", key)
        }
        if missing := [row for row in range(len(ids)) if row not in found]:
            found |= zip(missing, self._inner(ids=ids[missing]), strict=True)
            with self._database:
                for row in missing:
                    width, value = found[row].shape[1], found[row].tobytes()
                    self._execute("REPLACE INTO outputs VALUES (?, ?, ?)", keys[row], width, value)
        return np.stack([found[row] for row in range(len(ids))])

    def _execute(self, statement: str, *values: object) -> list[Any]:
        try:
            return self._database.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise HongbiError(f"cannot use the cache {self._path} ({error}); it is safe to delete") from error
