"""Settings, merged from the user's hongbi.toml, the workspace's, and the editor or command line."""

import os
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Any, Literal, get_args

from server import wordlists
from server.errors import HongbiError
from server.kinds import CODES, LEVELS, Code, Level
from server.text.files import read_own_file

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

FILE_NAME = "hongbi.toml"
MAX_CHECK_DELAY_MS = 60_000

Locale = Literal["en", "zh"]
Severity = Literal["error", "warning", "information", "hint", "off"]
CheckOn = Literal["type", "save"]
OnError = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class Exclude:
    """Patterns in the syntax of .gitignore, relative to `folder`."""

    folder: Path
    patterns: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Settings:
    l1: str | None = None
    """An ISO 639 code, or the path of a pack."""
    level: Level = "balanced"
    locale: Locale = "en"
    severity: Mapping[Code, Severity] = field(
        default_factory=lambda: dict.fromkeys(CODES, "warning"), hash=False
    )
    dictionary: frozenset[str] = frozenset()
    """The words of every source: settings, their files and the user's own list."""
    dismissed: frozenset[str] = frozenset()
    exclude: tuple[Exclude, ...] = ()
    check_delay_ms: int = 0
    check_on: CheckOn = "type"
    model: Path | None = None
    provider: str | None = None

    def excludes(self, path: Path) -> bool:
        path = _absolute(path)
        for exclude in self.exclude:
            if path != exclude.folder and path.is_relative_to(exclude.folder):
                name = path.relative_to(exclude.folder).as_posix() + ("/" if path.is_dir() else "")
                if _compiled(exclude.patterns).match_file(name):
                    return True
        return False


DEFAULTS = Settings()


def load_settings(
    path: Path | None = None,
    overrides: Mapping[str, object] | None = None,
    *,
    defaults: Settings = DEFAULTS,
    on_error: OnError | None = None,
) -> Settings:
    """The settings for the file or folder at `path`, as they are on disk now.

    `overrides` has the keys of hongbi.toml; None or an empty value means "not set". A bad setting raises
    HongbiError; with `on_error` it is reported there and skipped, and the others hold.
    """
    settings = defaults
    for name, own_list in (
        ("dictionary", wordlists.dictionary_path()),
        ("dismissed", wordlists.dismissed_path()),
    ):
        with _reporting("", on_error):
            if os.path.isfile(own_list):  # noqa: PTH113 (Path.is_file raises in a folder that is closed to us)
                settings = _with_entries(settings, name, wordlists.read_list(own_list))
    user_file = _absolute(wordlists.user_folder() / FILE_NAME)
    for file in dict.fromkeys([user_file, find_workspace_file(path) if path else None]):
        with _reporting("", on_error):
            if file and os.path.isfile(file):  # noqa: PTH113
                origin = _Origin(str(file), file.parent, trusted=file == user_file)
                settings = _merge(settings, _read_toml(file), origin, on_error)
    return _merge(settings, overrides or {}, _Origin("settings", _absolute(Path()), trusted=True), on_error)


def find_workspace_file(path: Path) -> Path | None:
    """The nearest hongbi.toml in or above `path`."""
    path = _absolute(path)
    candidates = (folder / FILE_NAME for folder in (path, *path.parents))
    return next(filter(os.path.isfile, candidates), None)


@dataclass(frozen=True, slots=True)
class _Origin:
    name: str
    folder: Path
    trusted: bool
    """A workspace's file may come from anyone, with a cloned repository or a student's folder."""


def _read_toml(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_own_file(file).text)
    except (ValueError, RecursionError) as error:
        raise HongbiError(f"{file}: not valid TOML: {error}") from error


def _merge(
    settings: Settings, table: Mapping[str, object], origin: _Origin, on_error: OnError | None
) -> Settings:
    for key, value in _flatten(table):
        with _reporting(f"{origin.name}: {key}: ", on_error):
            if key not in KEYS:
                raise HongbiError(_unknown(key))
            if value not in (None, "", [], {}):
                settings = _set(settings, key, value, origin)
    return settings


def _flatten(table: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        if key == "severity" and isinstance(value, Mapping):
            yield from ((f"{key}.{code}", severity) for code, severity in value.items())
        else:
            yield key, value


CHOICES: dict[str, tuple[str, ...]] = {
    "level": LEVELS,
    "locale": get_args(Locale),
    "check_on": get_args(CheckOn),
    **{f"severity.{code}": get_args(Severity) for code in CODES},
}
KEYS = (
    *CHOICES,
    *("l1", "severity", "check_delay_ms", "model", "provider"),
    *("dictionary", "dictionary_files", "dismissed_files", "exclude"),
)


def _set(settings: Settings, key: str, value: Any, origin: _Origin) -> Settings:
    if key in CHOICES and value not in CHOICES[key]:
        raise HongbiError(f"must be one of {', '.join(CHOICES[key])}, not {value!r}")
    if key in ("model", "provider") and not origin.trusted:
        raise HongbiError(f"a workspace cannot set this; move it to {wordlists.user_folder() / FILE_NAME}")
    match key.split("."):
        case ["severity"]:
            raise HongbiError('must be a table, such as { M = "hint" }')
        case ["severity", code]:
            key, value = "severity", {**settings.severity, code: value}
        case ["dictionary"]:
            return _with_entries(settings, key, frozenset(filter(None, map(str.strip, _strings(value)))))
        case ["dictionary_files" | "dismissed_files"]:
            lists = (wordlists.read_list(_path(name, origin)) for name in _strings(value))
            return _with_entries(settings, key.removesuffix("_files"), frozenset[str]().union(*lists))
        case ["exclude"]:
            _compiled(_strings(value))
            value = (*settings.exclude, Exclude(origin.folder, _strings(value)))
        case ["check_delay_ms"] if type(value) is not int or not 0 <= value <= MAX_CHECK_DELAY_MS:
            raise HongbiError(f"must be a whole number from 0 to {MAX_CHECK_DELAY_MS}, not {value!r}")
        case ["l1" | "model" | "provider"] if not isinstance(value, str):
            raise HongbiError(f"must be a string, not {value!r}")
        case ["l1"] if any(char in value for char in "./\\"):
            value = str(_path(value, origin))
        case ["model"]:
            value = _path(value, origin)
    return replace(settings, **{key: value})


def _with_entries(settings: Settings, name: str, entries: frozenset[str]) -> Settings:
    known = getattr(settings, name)
    merged: dict[str, Any] = {name: known | entries if known else entries}
    return replace(settings, **merged)


def _strings(value: object) -> tuple[str, ...]:
    if not isinstance(value, list | tuple) or not all(isinstance(item, str) for item in value):
        raise HongbiError(f"must be a list of strings, not {value!r}")
    return tuple(value)


@lru_cache(maxsize=16)
def _compiled(patterns: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(patterns)
    except (ValueError, re.error) as error:
        raise HongbiError(str(error)) from error


def _path(name: str, origin: _Origin) -> Path:
    if "\0" in name:
        raise HongbiError(f"{name!r} is not a path")
    if origin.trusted:
        return origin.folder / os.path.expanduser(name)  # noqa: PTH111 (Path's raises for an unknown user)
    if PureWindowsPath(name).anchor:  # on Windows, opening \\host\share would sign in to that host
        raise HongbiError(f"a workspace must give a relative path, not {name!r}")
    return origin.folder / name.replace("\\", "/")


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (drops "..", but leaves a link where the user sees it)


def _unknown(key: str) -> str:
    if key.startswith("severity."):
        return f"unknown setting; the types are {', '.join(CODES)}"
    close = get_close_matches(key.lower(), KEYS, n=1, cutoff=0.5)
    return f"unknown setting; did you mean {close[0]}?" if close else "unknown setting"


@contextmanager
def _reporting(prefix: str, on_error: OnError | None) -> Iterator[None]:
    try:
        yield
    except HongbiError as error:
        if on_error is None:
            raise HongbiError(f"{prefix}{error}") from error
        on_error(f"{prefix}{error}")
