"""The array types of the training code, and reading a picture into one."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fsad_edge import ops
from fsad_edge.inputs import as_frame

Image = NDArray[Any]  # (height, width, 3) BGR; OpenCV's stubs know no narrower element type
Floats = NDArray[np.floating[Any]]
Random = np.random.Generator
Example = dict[str, NDArray[Any]]


def read_bgr(path: Path) -> Image:
    """Decoded by the SDK's own reader, so that training sees what `Detector.check` would."""
    return ops.convert(as_frame(path), "bgr")


def log_uniform(random: Random, low: float, high: float) -> float:
    return float(low * (high / low) ** random.random())
