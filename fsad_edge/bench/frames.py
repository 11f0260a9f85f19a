"""A picture as a camera would deliver it, at any size and in any pixel format."""

import numpy as np
from numpy.typing import NDArray

from fsad_edge import ops
from fsad_edge.frame import Frame

FORMATS = ("bgr", "rgb", "bgra", "rgba", "nv12", "nv21", "i420", "yuyv")

Levels = NDArray[np.uint8]


def resized(frame: Frame, size: tuple[int, int]) -> Levels:
    """BGR, cut about the middle to the new shape."""
    scale = min(frame.width / size[0], frame.height / size[1])
    width, height = size[0] * scale, size[1] * scale
    region = (frame.width - width) / 2, (frame.height - height) / 2, width, height
    return ops.crop(frame, region, size, "bgr")


def in_format(bgr: Levels, name: str) -> Levels:
    """YUV is BT.601 with the limited range, and needs even sides."""
    height, width = bgr.shape[:2]
    if name.startswith(("bgr", "rgb")):
        color = ops.convert(bgr, name[:3])
        return color if len(name) == 3 else np.dstack([color, np.full_like(bgr[..., 0], 255)])

    def planes(columns: int, rows: int) -> Levels:
        full = ops.crop_tensor(bgr, None, (columns, rows), "ycrcb")
        limited = full * np.reshape([219, 224, 224], (3, 1, 1)) / 255 + np.reshape(
            [16, 15.56, 15.56], (3, 1, 1)
        )
        return np.asarray(limited.round(), np.uint8)

    luma = planes(width, height)[0]
    _, v, u = planes(width // 2, height if name == "yuyv" else height // 2)
    chroma = np.stack((v, u) if name == "nv21" else (u, v), 0 if name == "i420" else -1)
    if name == "yuyv":
        return np.dstack([luma, chroma.reshape(height, width)])
    return np.vstack([luma, chroma.reshape(height // 2, width)])
