"""The model store: graphs assembled on first use, in the user's cache. All of it can be rebuilt."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from server.errors import HongbiError
from server.model.download import Progress, store_home
from server.model.folder import ModelFolder

__all__ = ["ModelInfo", "Progress", "describe_models", "ensure_model", "find_pack", "model_id", "store_home"]

_CODE = Path(__file__).parent
_BUILDERS = [_CODE / f"{name}.py" for name in ("assemble", "base", "graph", "networks", "tokens")]
_MANIFEST = "manifest.json"
_SOURCE = "source"
PACK_SUFFIX = ".safetensors"


@dataclass(frozen=True)
class ModelInfo:
    name: str
    path: Path
    ready: bool
    packs: list[str]


def ensure_model(model: Path | None = None, progress: Progress | None = None) -> Path:
    """The folder of assembled graphs. One that is missing or damaged is built first."""
    folder = ModelFolder(model)
    target = _assembled(folder)
    if not _whole(target):
        try:
            _build(folder, target, progress or (lambda _what, _done: None))
        except OSError as error:
            raise HongbiError(
                f"cannot write the model store {store_home()}: {error.strerror or error};"
                " make room or set HONGBI_HOME to another folder, then run `hongbi download`"
            ) from error
    return target


def describe_models(model: Path | None = None) -> list[ModelInfo]:
    folder = ModelFolder(model)
    target = _assembled(folder)
    return [
        ModelInfo("hongbi" if model is None else folder.path.name, target, _whole(target), _packs(folder))
    ]


def find_pack(l1: str, model: Path | None = None) -> Path | None:
    """The pack for an ISO 639 code or a path; None for a real language that has no pack."""
    folder = ModelFolder(model)
    if l1.endswith(PACK_SUFFIX):
        if not (path := Path(l1).expanduser()).is_file():
            raise HongbiError(f"{l1}: no such pack")
        return path
    packs = _packs(folder)
    if code := l1 if l1 in packs else language_code(l1):
        return folder.packs / f"{code}{PACK_SUFFIX}" if code in packs else None
    raise HongbiError(
        f"{l1!r} is not an ISO 639 language code; there are packs for: {', '.join(packs) or 'none'}"
    )


def model_id(model: Path | None = None) -> str:
    """Changes whenever the findings could."""
    folder = ModelFolder(model)
    folder.read_config()
    code = [*sorted(_CODE.glob("*.py")), _CODE.parent / "text" / "scripts.py"]
    return _digest(path.read_bytes() for path in (folder.config, folder.calibration, *code) if path.exists())


def _assembled(folder: ModelFolder) -> Path:
    """Named for the model's place and its content."""
    folder.read_config()
    place = _digest([bytes(folder.path)])
    content = _digest(path.read_bytes() for path in (folder.config, *_BUILDERS))
    return store_home() / "models" / f"{place}-{content}"


def _build(folder: ModelFolder, target: Path, progress: Progress) -> None:
    from filelock import FileLock

    from server.model.assemble import assemble

    target.parent.mkdir(parents=True, exist_ok=True)
    progress("Preparing the model", None)
    with FileLock(store_home() / "models.lock"):
        if _whole(target):  # another process built it while this one waited
            return
        partial = target.with_name("partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir()
        try:
            assemble(folder, partial, progress)
            (partial / _SOURCE).write_bytes(bytes(folder.path))
            (partial / _MANIFEST).write_text(json.dumps(_listing(partial)), "utf-8")
            for other in target.parent.glob("*-*"):
                if _is_outdated(other, folder):
                    shutil.rmtree(other, ignore_errors=True)
            partial.rename(target)
        finally:
            shutil.rmtree(partial, ignore_errors=True)


def _is_outdated(graphs: Path, new: ModelFolder) -> bool:
    """Whether their model has been replaced or removed. Another installed hongbi keeps its own."""
    try:
        source = Path(os.fsdecode((graphs / _SOURCE).read_bytes()))
    except OSError:
        return True
    return source == new.path or not source.exists()


def _whole(target: Path) -> bool:
    try:
        expected = json.loads((target / _MANIFEST).read_bytes())
        return expected.items() <= _listing(target).items()
    except (OSError, ValueError):
        return False


def _listing(folder: Path) -> dict[str, list[int]]:
    return {path.name: [path.stat().st_size, int(path.stat().st_mtime)] for path in folder.iterdir()}


def language_code(tag: str) -> str | None:
    """The shortest code of the language that a tag such as JA, jpn or pt-BR names."""
    import langcodes

    return langcodes.get(tag).language if langcodes.tag_is_valid(tag) else None


def _packs(folder: ModelFolder) -> list[str]:
    return sorted(path.stem for path in folder.packs.glob(f"*{PACK_SUFFIX}"))


def _digest(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:16]
