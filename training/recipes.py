"""What is trained on, in which order and at what rate."""

from dataclasses import dataclass, field

from server.model.folder import Architecture


@dataclass(frozen=True)
class Portion:
    source: str
    """A key of `training.curriculum.Curriculum.sources`."""
    passes: float
    mended: float = 0.0
    """The share of sentences in which some or all of the real errors are first put right."""
    corrupted: float = 0.0
    """The share of sentences that are then given a synthetic error."""
    crowding: float = 0.0
    """How many more errors such a sentence is given, on average, for each of its characters."""
    masked: float = 0.0
    """The share of correct characters that are hidden."""


@dataclass(frozen=True)
class Phase:
    portions: tuple[Portion, ...]
    rates: tuple[float, float]
    """The learning rate at the phase's start and end."""
    drills: int = 0
    """How many short sentences with a classroom error are added, half of them with their correct twin."""


@dataclass(frozen=True)
class Recipe:
    phases: tuple[Phase, ...]
    architecture: Architecture = field(default_factory=Architecture)
    batch_tokens: int = 640
    warmup_steps: int = 80
    average_decay: float = 0.997
    """The exported weights are a moving average with this decay."""


RECIPES = {
    "hongbi": Recipe(
        (
            Phase((Portion("hsk", 1, mended=0.1), Portion("tocfl", 1), Portion("extra", 1)), (7e-4, 6e-4)),
            Phase(
                (
                    Portion("hsk", 1, mended=0.6, corrupted=0.6),
                    Portion("tatoeba", 0.2, corrupted=0.45),
                    Portion("wikipedia", 0.45, corrupted=0.4),
                ),
                (6e-4, 5e-4),
                drills=34_000,
            ),
            Phase(
                (
                    Portion("hsk", 0.7, mended=0.3, corrupted=0.2, masked=0.08),
                    Portion("tocfl", 0.85, mended=0.2, corrupted=0.2, masked=0.04),
                    Portion("extra", 1),
                    Portion("tatoeba", 0.1, corrupted=0.2),
                    Portion("wikipedia", 0.2, corrupted=0.15),
                ),
                (5e-4, 2.5e-4),
                drills=18_000,
            ),
            Phase(
                (
                    Portion("hsk", 1, mended=0.1, masked=0.06),
                    Portion("hsk", 0.25, mended=1, corrupted=0.2, masked=0.04),
                    Portion("tocfl", 0.3, mended=0.1, masked=0.04),
                    Portion("tatoeba", 0.07, corrupted=0.1),
                    Portion("wikipedia", 0.12, corrupted=0.1),
                ),
                (2.5e-4, 2e-5),
                drills=10_000,
            ),
        )
    ),
    "further": Recipe(
        (
            Phase(
                (
                    Portion("hsk", 0.65, mended=0.95, corrupted=0.9, crowding=0.085),
                    Portion("tocfl", 0.3, mended=0.85, corrupted=0.9, crowding=0.075),
                    Portion("tatoeba", 0.27, corrupted=0.8, crowding=0.07),
                    Portion("wikipedia", 0.27, corrupted=0.7, crowding=0.04),
                ),
                (5e-4, 4.5e-4),
                drills=16_000,
            ),
            Phase(
                (
                    Portion("hsk", 0.9, mended=0.2, corrupted=0.3, crowding=0.01, masked=0.06),
                    Portion("hsk", 0.25, mended=1, corrupted=0.2, masked=0.03),
                    Portion("tocfl", 0.55, mended=0.15, corrupted=0.25, crowding=0.01, masked=0.04),
                    Portion("extra", 1),
                    Portion("lessons", 1),
                    Portion("lessons", 0.9, corrupted=0.2, masked=0.04),
                    Portion("tatoeba", 0.3, corrupted=0.1),
                    Portion("wikipedia", 0.17, corrupted=0.1),
                ),
                (4.5e-4, 2e-5),
                drills=11_000,
            ),
        )
    ),
    "hsk": Recipe((Phase((Portion("hsk", 1, mended=0.1), Portion("extra", 1)), (7e-4, 5e-5)),)),
    "tiny": Recipe(
        (Phase((Portion("hsk", 0.02), Portion("extra", 1)), (2e-3, 1e-3)),),
        Architecture(layers=2, frozen_layers=1, rank=4, width=32, corrector_layers=1),
        batch_tokens=320,
        warmup_steps=2,
        average_decay=0.5,
    ),
}
