"""A view of a camera frame in the caller's memory, in its own pixel format and rotation."""

from __future__ import annotations

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from fsad_edge import _native

Box = tuple[float, float, float, float]
"""(x, y, width, height) in pixels of the upright frame."""

_AnyFrame = TypeVar("_AnyFrame", bound="Frame")


class Frame(_native.Frame):
    """Describes a uint8 array with any strides, keeps it alive and never copies it.

    Args:
        array: Pixels, shaped as OpenCV shapes them, at most 32768 a side.
        format: bgr, rgb (h, w, 3); bgra, rgba (h, w, 4); gray (h, w); nv12, nv21, i420
            (h * 3 / 2, w); yuyv (h, w, 2). None chooses bgr, bgra or gray by the shape.
        rotation: Degrees clockwise that make the frame upright: 0, 90, 180 or 270.
        color_range: "limited" or "full", for the YUV formats.
        matrix: "bt601" or "bt709", for the YUV formats.

    `width` and `height` are those of the upright frame.
    """

    __slots__ = ()

    def __init__(
        self,
        array: NDArray[Any],
        format: str | None = None,
        *,
        rotation: int = 0,
        color_range: str = "limited",
        matrix: str = "bt601",
    ) -> None:
        super().__init__((array,), format, rotation, color_range, matrix)

    @classmethod
    def from_planes(
        cls: type[_AnyFrame],
        y: NDArray[np.uint8],
        u: NDArray[np.uint8],
        v: NDArray[np.uint8] | None = None,
        *,
        rotation: int = 0,
        color_range: str = "limited",
        matrix: str = "bt601",
    ) -> _AnyFrame:
        """Describe a 4:2:0 frame whose planes lie apart, each with its own strides.

        `y` is (h, w), and `u` and `v` are (h / 2, w / 2). Without `v`, `u` holds both,
        interleaved as in NV12: (h / 2, w / 2, 2) or (h / 2, w).
        """
        frame = cls.__new__(cls)
        planes = (y, u) if v is None else (y, u, v)
        _native.Frame.__init__(frame, planes, None, rotation, color_range, matrix)
        return frame

    def __repr__(self) -> str:
        return f"Frame({self.width}x{self.height}, {self.format!r}, rotation={self.rotation})"


class TimedFrame(Frame):
    """A frame of a video. `time` is in seconds from its start."""

    __slots__ = ("time",)
    time: float


def checked_box(box: object, frame: Frame) -> Box:
    """Return `box` as four floats, or raise unless it is finite, not empty and in the frame.

    A box may reach beyond the frame as long as it overlaps it.
    """
    if box is None:
        raise TypeError("expected a box of 4 numbers (x, y, width, height), but got None")
    return _native.checked_box(box, frame)
