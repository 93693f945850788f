"""A model folder: what we trained, as the repository ships it and as `python -m export` writes it."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from server.errors import HongbiError

SHIPPED = Path(__file__).with_name("shipped")
FORMAT = 1


@dataclass(frozen=True)
class Base:
    """A pretrained BERT on the Hugging Face hub, and the SHA-256 of its two files."""

    name: str = "google-bert/bert-base-chinese"
    revision: str = "8f23c25b06e129b6c986331a13d8d025a92cf0ea"
    layers: int = 12
    heads: int = 12
    weights_sha256: str = "3404a1ffd8da507042e8161013ba2a4fc49858b4e3f8fbf5ce5724f94883aec3"
    vocabulary_sha256: str = "45bbac6b341c319adc98a532532882e91a9cefc0329aa57bac9ae761c27b291c"


@dataclass(frozen=True)
class Architecture:
    base: Base = field(default_factory=Base)
    layers: int = 8
    """How many of the base's layers the encoder keeps."""
    frozen_layers: int = 2
    rank: int = 40
    width: int = 256
    corrector_layers: int = 2
    corrector_heads: int = 4
    dropout: float = 0.1

    @staticmethod
    def from_fields(fields: dict[str, Any]) -> "Architecture":
        return replace(Architecture(**fields), base=Base(**fields["base"]))


class ModelFolder:
    def __init__(self, path: Path | None = None) -> None:
        self.path = SHIPPED if path is None else path.resolve()
        self.config = self.path / "config.json"
        self.weights = self.path / "weights.safetensors"
        self.calibration = self.path / "calibration.json"
        self.usage = self.path / "usage.safetensors"
        self.packs = self.path / "packs"

    def read_config(self) -> tuple[Architecture, str]:
        """The architecture, and the SHA-256 of the weights."""
        try:
            config = json.loads(self.config.read_bytes())
            if config["format"] != FORMAT:
                raise HongbiError(f"{self.path}: model format {config['format']} needs a newer hongbi")
            return Architecture.from_fields(config["architecture"]), config["weights_sha256"]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise HongbiError(f"{self.path} is not a hongbi model: cannot read its config.json") from error
