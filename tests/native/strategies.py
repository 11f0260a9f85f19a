"""Generated frames, memory layouts and boxes."""

from dataclasses import dataclass

import numpy as np
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from fsad_edge.frame import Frame
from native.reference_crop import YUV_FORMATS

COLORS = ("rgb", "bgr", "gray", "ycrcb", "hsv", "yuv", "luv")
FORMATS = ("bgr", "rgb", "bgra", "rgba", "gray", *YUV_FORMATS)

# Vectors hold 4, 8 or 16 pixels, direct conversion starts at 32, and strips are 64 wide.
sides = st.sampled_from([1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 47, 63, 64, 65, 97, 130])


def examples(count):
    return settings(
        max_examples=count,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


def embedded(array, steps, margin):
    """Copy into a larger array, flush with its end so that a sanitizer sees a read past it."""
    shape = [side * step + margin for side, step in zip(array.shape, steps, strict=False)]
    larger = np.full((*shape, *array.shape[len(shape) :]), 77, np.uint8)
    view = larger[tuple(slice(margin + step - 1, None, step) for step in steps)]
    view[...] = array
    return view


# Each keeps the shape, and all but the broadcasts keep the values.
LAYOUTS = {
    "contiguous": lambda a: a,
    "padded rows": lambda a: embedded(a, (1, 1), 3),
    "every other pixel": lambda a: embedded(a, (2, 2), 0),
    "far apart": lambda a: embedded(a, (1, 19), 0),
    "gaps between channels": lambda a: embedded(a, (1, 1, 2)[: a.ndim], 0),
    "spare channel": lambda a: embedded(a, (1, 1, 1)[: a.ndim], 1),
    "upside down": lambda a: a[::-1].copy()[::-1],
    "mirrored": lambda a: a[:, ::-1].copy()[:, ::-1],
    "reversed channels": lambda a: a[..., ::-1].copy()[..., ::-1],
    "planar": lambda a: np.moveaxis(np.moveaxis(a, -1, 0).copy(), 0, -1),
    "column major": np.asfortranarray,
    "transposed": lambda a: a.swapaxes(0, 1).copy().swapaxes(0, 1),
    "broadcast row": lambda a: np.broadcast_to(a[:1].copy(), a.shape),
    "broadcast column": lambda a: np.broadcast_to(a[:, :1].copy(), a.shape),
    "broadcast channel": lambda a: np.broadcast_to(a[..., :1].copy(), a.shape),
}


def noise(shape, seed=0, levels=range(256)):
    return np.random.default_rng(seed).choice(np.array(levels, np.uint8), shape)


def stored_shape(format, width, height):
    """Round up to the even sizes that subsampled formats need."""
    if format in YUV_FORMATS:
        width += width % 2
        return (height, width, 2) if format == "yuyv" else ((height + 1) // 2 * 3, width)
    return (height, width) if format == "gray" else (height, width, len(format))


@st.composite
def arrays(draw, shape):
    # Few levels give ties, and extreme ones the largest sums.
    levels = draw(st.sampled_from([range(256), range(256), (0, 255), (99, 100, 101), (255,)]))
    layout = draw(st.sampled_from(list(LAYOUTS)))
    return LAYOUTS[layout](noise(shape, draw(st.integers(0, 99)), levels))


@dataclass
class Scene:
    """A frame together with what it was made from."""

    array: np.ndarray
    format: str
    rotation: int = 0
    color_range: str = "limited"
    matrix: str = "bt601"

    def __post_init__(self):
        options = {"color_range": self.color_range, "matrix": self.matrix}
        self.frame = Frame(self.array, self.format, rotation=self.rotation, **options)
        self.width, self.height = self.frame.width, self.frame.height


@st.composite
def scenes(draw):
    format = draw(st.sampled_from(FORMATS))
    return Scene(
        draw(arrays(stored_shape(format, draw(sides), draw(sides)))),
        format,
        draw(st.sampled_from([0, 90, 180, 270])),
        draw(st.sampled_from(["limited", "full"])),
        draw(st.sampled_from(["bt601", "bt709"])),
    )


@st.composite
def boxes(draw, scene):
    """Boxes around a point of the frame, some of them reaching beyond it."""

    def interval(extent):
        point = draw(st.integers(1, 99)) / 100 * extent
        before, after = (draw(st.integers(1, 100)) / 100 * extent for _ in range(2))
        start, end = point - before, point + after
        if draw(st.booleans()):
            start, end = np.floor(start), np.ceil(end)
        return float(start), float(end - start)

    (x, width), (y, height) = interval(scene.width), interval(scene.height)
    return x, y, width, height
