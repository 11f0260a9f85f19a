"""Shapes, strides, boxes, rotations and sizes, some near overflow, into every native call."""

import math
import sys
from contextlib import suppress
from typing import Any

import atheris
import numpy as np
from numpy.lib.stride_tricks import as_strided

from fsad_edge import Frame, _native, ops

FORMATS = [None, "bgr", "rgb", "bgra", "rgba", "gray", "nv12", "nv21", "i420", "yuyv"]
COLORS = ["rgb", "bgr", "gray", "ycrcb", "hsv", "yuv", "luv"]
METHODS = ["default", "ror", "uniform", "nri_uniform", "square"]
EDGES = [0, -1, 32767, 32768, 32769, 49152, 2**31 - 1, 2**31, -(2**31), 2**32 + 4, 2**63]
EXTREMES = [math.nan, math.inf, -math.inf, 5e-324, 1e-9, 1e9, -1e9, 1e18, 1e308, -1e308]
MAX_WORK = 2**18  # pixels; more is allowed, but only slow


class Draws:
    def __init__(self, data: bytes) -> None:
        self._data = atheris.FuzzedDataProvider(data)

    def among(self, choices: list[Any]) -> Any:
        return self._data.PickValueInList(choices)

    def between(self, low: int, high: int) -> int:
        return int(self._data.ConsumeIntInRange(low, high))

    def count(self, most: int) -> int:
        return self.between(1, most) if self.between(0, 15) < 15 else int(self.among(EDGES))

    def number(self) -> float:
        return (
            self.between(-400, 1600) / 16
            if self.between(0, 15) < 15
            else float(self.among(EXTREMES))
        )

    def array(self, *shape: int) -> Any:
        """Any strides over a block of just the size that they span, so ASan sees a step out."""
        if not all(0 <= side <= 2**16 for side in shape) or math.prod(shape) > MAX_WORK:
            return np.broadcast_to(np.uint8(7), shape)
        strides, step = [0] * len(shape), 1
        axes = list(reversed(range(len(shape))))
        for axis in axes if self.between(0, 3) < 3 else axes[::-1]:
            strides[axis] = step * self.among([1, 1, 1, 1, -1, 2, 0])
            step = max(abs(strides[axis]) * shape[axis], step) + self.among([0, 0, 0, 1, 5])
        reaches = [stride * max(side - 1, 0) for stride, side in zip(strides, shape, strict=True)]
        # NumPy keeps small blocks in a cache of its own, out of ASan's sight.
        block = np.frombuffer(bytearray(sum(map(abs, reaches)) + 1), np.uint8)
        block[:] = np.arange(len(block)) * self.between(0, 255)
        return as_strided(block[-sum(min(reach, 0) for reach in reaches) :], shape, strides)

    def frame(self) -> Frame:
        height, width, name = self.count(72), self.count(150), self.among(FORMATS)
        options = {
            "rotation": self.among([0, 90, 180, 270, 0, 45, -90, 2**31]),
            "color_range": self.among(["limited", "full"]),
            "matrix": self.among(["bt601", "bt709"]),
        }
        if (planes := self.between(0, 5)) > 3:
            half = height // 2, width // 2
            chroma = (
                [self.array(*half), self.array(*half)] if planes == 4 else [self.array(*half, 2)]
            )
            return Frame.from_planes(self.array(height, width), *chroma, **options)
        return Frame(
            self.array(height, width, *self.among([[], [1], [2], [3], [4]])), name, **options
        )


def one_input(data: bytes) -> None:
    draws = Draws(data)
    _native.use_instruction_set(draws.among(ops.instruction_sets()))
    with suppress(TypeError, ValueError):
        if (call := draws.between(0, 7)) < 5:
            sample(draws, draws.frame(), call)
        else:
            image = draws.array(
                draws.count(40), draws.count(90), *draws.among([[], [1], [3], [5], [17]])
            )
            if image.size > MAX_WORK and max(image.shape) <= 32768:
                return
            settings = draws.count(33), draws.among([1, 1, 2, draws.number()]), draws.among(METHODS)
            if call == 5:
                ops.lbp(image, *settings)
            elif call == 6:
                ops.lbp_histogram(image, *settings, (draws.count(5), draws.count(5)))
            else:
                ops.denoise(image[:4, :20], draws.number())


def sample(draws: Draws, frame: Frame, call: int) -> None:
    box = draws.among([None, (draws.number(), draws.number(), draws.number(), draws.number())])
    size = draws.among([None, (draws.count(70), draws.count(70))])
    sides = size or (box[2:] if box else (frame.width, frame.height))
    if frame.width * frame.height > MAX_WORK:
        taps: int | None = 2
    else:
        taps = draws.among([None, draws.count(6)])
    if call == 0:
        ops.quality(frame, box)
    elif not (math.prod(sides) > MAX_WORK and max(sides) < 32769):
        (ops.crop if call < 3 else ops.crop_tensor)(
            frame, box, size, draws.among(COLORS), taps=taps
        )


if __name__ == "__main__":
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
