"""Image kernels that read a frame in place. All release the GIL and are thread-safe."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fsad_edge import _native
from fsad_edge.frame import Box, Frame


class Quality(NamedTuple):
    """Measures of a 64x64 sample of a region. Levels run from 0 to 255."""

    brightness: float
    """Mean luma."""
    contrast: float
    """Standard deviation of luma."""
    sharpness: float
    """RMS Laplacian of luma over `contrast`, so independent of exposure; 0 for a flat region."""
    noise: float
    """Immerkaer's estimate of the standard deviation of the sample's luma noise."""
    dark: float
    """Share of pixels whose largest channel is at most 4."""
    bright: float
    """Share of pixels whose smallest channel is at least 250."""
    colorfulness: float
    """RMS of the colour that brightness does not explain; near 0 for grey and tinted monochrome."""


def convert(frame: Frame | NDArray[np.uint8], color: str) -> NDArray[np.uint8]:
    """Convert a whole frame, or a BGR, BGRA or grey array, to one of the colours of `crop`."""
    return _native.crop(frame, None, None, color, None)


def crop(
    frame: Frame | NDArray[np.uint8],
    box: Box | None = None,
    size: tuple[int, int] | None = None,
    color: str = "rgb",
    *,
    taps: int | None = None,
) -> NDArray[np.uint8]:
    """Crop, resize and convert in one pass, to shape (h, w, 3), or (h, w) for gray.

    Shrinking averages areas and enlarging is bilinear. Parts outside the frame come out black.

    Args:
        frame: A Frame, or an array that `Frame(array)` accepts.
        box: The region, with sub-pixel precision. None is the whole frame.
        size: (width, height) of the result. None is the box's own size, rounded.
        color: rgb, bgr, gray, ycrcb, hsv, yuv or luv, on OpenCV's 8-bit scales.
        taps: Where an output pixel covers more source pixels than this along an axis, average
            only this many, evenly spread. The work then depends on `size` alone.
    """
    return _native.crop(frame, box, size, color, taps)


def crop_tensor(
    frame: Frame | NDArray[np.uint8],
    box: Box | None,
    size: tuple[int, int] | None,
    color: str = "rgb",
    *,
    taps: int | None = None,
    out: NDArray[np.float32] | None = None,
) -> NDArray[np.float32]:
    """Give the values of `crop`, 0 to 255, as float32 of shape (channels, h, w).

    `out`, a C-contiguous array of that type and shape, is filled and returned if given.
    """
    return _native.crop_tensor(frame, box, size, color, taps, out)


def quality(frame: Frame | NDArray[np.uint8], box: Box | None = None) -> Quality:
    """Measure the part of `box` that lies inside the frame."""
    return Quality._make(_native.quality(frame, box))


def denoise(image: NDArray[np.uint8], strength: float = 10) -> NDArray[np.uint8]:
    """Apply non-local means to 1 to 4 channels together, with 7x7 patches in a 21x21 window.

    `strength` is OpenCV's `h`, above 0 and at most 100.
    """
    return _native.denoise(image, strength)


def lbp(
    image: NDArray[np.uint8], points: int = 8, radius: float = 1, method: str = "nri_uniform"
) -> NDArray[np.uint8 | np.uint16 | np.uint32]:
    """Give each channel's local binary patterns, in the image's shape and the smallest type.

    Bit order and labels are scikit-image's, and pixels outside the image count as 0.

    Args:
        image: (h, w) or (h, w, channels), with any strides.
        points: Neighbours on the circle, 1 to 32.
        radius: Of the circle, above 0 and at most 64.
        method: default, ror, uniform or nri_uniform; or square for the plain codes of the 3x3
            neighbourhood, which needs 8 points and radius 1.
    """
    return _native.lbp(image, points, radius, method)


def lbp_histogram(
    image: NDArray[np.uint8],
    points: int = 8,
    radius: float = 1,
    method: str = "nri_uniform",
    grid: tuple[int, int] = (1, 1),
) -> NDArray[np.int32]:
    """Count the labels of `lbp` in each cell of a (rows, columns) grid: (channels, cells, bins).

    Cells run row by row, and row i of them starts at pixel row `i * h // rows`.
    """
    return _native.lbp_histogram(image, points, radius, method, grid)


def instruction_set() -> str:
    """Name the instruction set in use: the quickest, unless FSAD_ISA forces another."""
    return _native.instruction_set()


def instruction_sets() -> list[str]:
    """Name the instruction sets that this CPU runs, slowest first."""
    return _native.instruction_sets()
