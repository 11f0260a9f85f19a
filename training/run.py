"""The settings that every kind of training shares."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Run:
    work: Path
    seed: int = 0
    workers: int = 0
    devices: int = 1
    nodes: int = 1
    mixed_precision: bool | None = None  # None: where the hardware gains by it
    # A file of the backbone's weights, "none", or None for timm's download.
    pretrained: str | None = None

    def __post_init__(self) -> None:
        if self.pretrained not in (None, "none") and not Path(str(self.pretrained)).is_file():
            raise FileNotFoundError(f"expected a file of weights or 'none', got {self.pretrained}")


@dataclass(frozen=True)
class Recipe:
    """What to train. Each model reads the settings that `fsad train --help` lists for it."""

    model: str
    finder: str | None = None
    terms: str | None = None
    size: int | None = None
    epochs: int = 20
    classifier: str = "weighted"
    paper: bool = False
    denoise: bool = False
    steps: int | None = None
    examples: int | None = None
    faces: tuple[str, ...] = ()
    groups: Path | None = None
    backgrounds: tuple[str, ...] = ()
    teachers: tuple[Path, ...] = ()
