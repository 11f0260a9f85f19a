"""Views: the parts of a frame that a liveness model looks at. Training samples them here too."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from fsad_edge import ops
from fsad_edge.frame import Box, Frame
from fsad_edge.runtime import Tensor

MAX_SIZE = 1024


@dataclass(frozen=True)
class Lbp:
    """The arguments of `ops.lbp_histogram`."""

    points: int = 8
    radius: float = 1
    method: str = "nri_uniform"
    grid: tuple[int, int] = (1, 1)


@dataclass(frozen=True)
class View:
    """A square around the face, `context` times its side, resized to `size` pixels."""

    name: str
    context: float
    size: int
    color: str = "rgb"
    taps: int | None = None
    lbp: Lbp | None = None
    denoise: float | None = None  # the strength of `ops.denoise`, before `lbp`

    def __post_init__(self) -> None:
        if not (isinstance(self.size, int) and 1 <= self.size <= MAX_SIZE):
            raise ValueError(f"expected a view size from 1 to {MAX_SIZE}, got {self.size!r}")
        if not isinstance(self.name, str) or (self.denoise and not self.lbp):
            raise ValueError(f"expected a view with a name, and denoising only before LBP: {self}")
        if not 0 < self.context < math.inf:
            raise ValueError(f"expected a positive view context, got {self.context!r}")

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "View":
        lbp = fields.get("lbp")
        return cls(**{**fields, "lbp": lbp and Lbp(**{**lbp, "grid": tuple(lbp["grid"])})})

    def region(self, frame: Frame, face: Box) -> Box:
        """The square, shrunk and moved to lie inside the frame: padding would look like a bezel."""
        x, y, width, height = face
        side = min(self.context * math.sqrt(width * height), frame.width, frame.height)
        left = min(max(x + (width - side) / 2, 0), frame.width - side)
        top = min(max(y + (height - side) / 2, 0), frame.height - side)
        return left, top, side, side

    def sample(self, frame: Frame, face: Box) -> Tensor:
        """Levels shaped (channels, size, size), or LBP shares shaped (channels, cells, bins)."""
        region, size = self.region(frame, face), (self.size, self.size)
        if self.lbp is None:
            return ops.crop_tensor(frame, region, size, self.color, taps=self.taps)
        image = ops.crop(frame, region, size, self.color, taps=self.taps)
        if self.denoise:
            image = ops.denoise(image, self.denoise)
        counts = ops.lbp_histogram(image, **vars(self.lbp))
        shares: Tensor = (counts / counts.sum(axis=-1, keepdims=True).clip(1)).astype(np.float32)
        return shares


def blank_face() -> tuple[Frame, Box]:
    """Something to try a view or a model on."""
    return Frame(np.full((8, 8, 3), 128, np.uint8)), (0, 0, 8, 8)
