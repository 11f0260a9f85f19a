"""Time the kernels against the quickest way in OpenCV, NumPy or scikit-image, on one thread.

    python benchmarks/kernels.py [word ...]

Prints Markdown tables, of the rows that hold all the words. FSAD_ISA picks the instruction set.
"""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib.metadata import version
from typing import Any, NamedTuple

import cv2
import numpy as np
import skimage
from numpy.typing import NDArray

from fsad_edge import ops
from fsad_edge.frame import Frame

Image = NDArray[Any]
Call = Callable[[], object]

SECONDS_PER_ROW = 0.25
SIZES = [(64, 64), (333, 217), (640, 480), (1920, 1080), (3840, 2160)]
CONVERSIONS = {
    "rgb": cv2.COLOR_BGR2RGB,
    "gray": cv2.COLOR_BGR2GRAY,
    "ycrcb": cv2.COLOR_BGR2YCrCb,
    "yuv": cv2.COLOR_BGR2YUV,
    "hsv": cv2.COLOR_BGR2HSV,
    "luv": cv2.COLOR_BGR2Luv,
}
# Counter-clockwise from the right, as (row, column) in a 3x3 window.
NEIGHBOURS = [(1, 2), (0, 2), (0, 1), (0, 0), (1, 0), (2, 0), (2, 1), (2, 2)]


class Row(NamedTuple):
    name: str
    ours: Call
    rivals: dict[str, Call]


@cache
def picture(width: int, height: int) -> Image:
    """A portrait with a little sensor noise, in BGR."""
    portrait = cv2.resize(skimage.data.astronaut()[..., ::-1], (width, height))
    noise = np.random.default_rng(0).integers(0, 5, portrait.shape, np.uint8)
    return np.asarray(cv2.add(portrait, noise))


def nv12(width: int, height: int) -> Image:
    array = cv2.cvtColor(picture(width, height), cv2.COLOR_BGR2YUV_I420)
    array[height:] = array[height:].reshape(2, -1).T.reshape(-1, width)
    return array


def conversion_row(name: str, array: Image, format: str | None, color: str, code: int) -> Row:
    source = Frame(array, format) if format else array
    rivals: dict[str, Call] = {"cvtColor": partial(cv2.cvtColor, array, code)}
    return Row(f"{name} to {color}", partial(ops.convert, source, color), rivals)


def conversion_rows() -> Iterator[Row]:
    images = {f"{width}x{height} BGR": picture(width, height) for width, height in SIZES}
    images["701x701 slice of 1080p"] = picture(1920, 1080)[100:801, 600:1301]
    images["1080p[::2, ::2]"] = picture(1920, 1080)[::2, ::2]
    for name, image in images.items():
        for color, code in CONVERSIONS.items():
            yield conversion_row(name, image, None, color, code)
    for width, height in [(64, 64), (640, 480), (1920, 1080)]:
        for format, array, code in [
            ("nv12", nv12(width, height), cv2.COLOR_YUV2RGB_NV12),
            ("i420", nv12(width, height), cv2.COLOR_YUV2RGB_I420),
            ("yuyv", picture(width, height)[..., :2].copy(), cv2.COLOR_YUV2RGB_YUYV),
            ("bgra", cv2.cvtColor(picture(width, height), cv2.COLOR_BGR2BGRA), cv2.COLOR_BGRA2RGB),
        ]:
            yield conversion_row(f"{width}x{height} {format.upper()}", array, format, "rgb", code)


def crop_row(
    format: str,
    frame_size: tuple[int, int],
    side: int | None,
    size: tuple[int, int],
    taps: int | None,
) -> Row:
    """A square of `side` pixels, or the whole frame. The rivals convert no more than they must."""
    width, height = (side, side) if side else frame_size
    array = picture(*frame_size) if format == "bgr" else nv12(*frame_size)
    region = array[:height, :width]
    # INTER_LINEAR reads 2x2 pixels as taps=2 does, though it aliases more.
    linear = taps == 2
    resize = partial(
        cv2.resize, dsize=size, interpolation=cv2.INTER_LINEAR if linear else cv2.INTER_AREA
    )
    resizer = "INTER_LINEAR" if linear else "INTER_AREA"
    rivals: dict[str, Call] = {resizer: lambda: cv2.cvtColor(resize(region), cv2.COLOR_BGR2RGB)}
    if format == "nv12":
        chroma = array[frame_size[1] :][: height // 2, :width].reshape(height // 2, -1, 2)
        to_rgb = partial(cv2.cvtColorTwoPlane, code=cv2.COLOR_YUV2RGB_NV12)
        half = (size[0] // 2, size[1] // 2)
        rivals = {
            f"cvtColor, {resizer}": lambda: resize(to_rgb(region, chroma)),
            f"{resizer} of each plane": lambda: to_rgb(resize(region), resize(chroma, dsize=half)),
        }
    name = f"{f'{side} px of ' if side else ''}{frame_size[0]}x{frame_size[1]} {format.upper()}"
    ours = partial(ops.crop, Frame(array, format), (0, 0, width, height), size, taps=taps)
    return Row(f"{name} to {size[0]}x{size[1]}, taps={taps}", ours, rivals)


def crop_rows() -> Iterator[Row]:
    for format in ("bgr", "nv12"):
        for frame_size, size in zip(SIZES[2:], [(160, 120), (160, 90), (160, 90)], strict=True):
            yield crop_row(format, frame_size, None, size, 2)
        for side, size_side, taps in [
            (64, 128, None),
            (512, 128, None),
            (700, 128, None),
            (200, 128, 2),
            (700, 128, 3),
            (1080, 128, 4),
            (800, 48, 3),
        ]:
            yield crop_row(format, (1920, 1080), side, (size_side, size_side), taps)
        yield crop_row(format, (3840, 2160), 2000, (128, 128), None)


def shifted_views(image: Image) -> dict[tuple[int, int], Image]:
    padded = cv2.copyMakeBorder(image, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=0)
    return {(y, x): padded[y:, x:][: len(image), : image.shape[1]] for y, x in NEIGHBOURS}


def vectorised_histogram(image: Image, method: str) -> list[Image]:
    """Histograms of the 256 codes: NumPy compares, as it is quicker there, and OpenCV counts."""
    views = shifted_views(image)
    if method != "square":
        wide = {place: np.subtract(view, image, dtype=np.int16) for place, view in views.items()}
    codes = np.zeros(image.shape, np.uint8)
    for y, x in reversed(NEIGHBOURS):
        if method == "square" or 1 in (y, x):
            bits = views[y, x] >= image
        else:
            bits = (wide[y, 1] + wide[1, x]) * np.float32(-29289 / 70711) <= wide[y, x]
        codes += codes
        codes += bits.view(np.uint8)
    return [cv2.calcHist([codes], [channel], None, [256], [0, 256]) for channel in range(3)]


def skimage_histogram(image: Image, points: int, radius: int) -> list[Image]:
    label = partial(skimage.feature.local_binary_pattern, P=points, R=radius, method="nri_uniform")
    return [np.bincount(label(image[..., i]).astype(np.intp).ravel()) for i in range(3)]


def lbp_rows() -> Iterator[Row]:
    face = picture(224, 224)
    for points, radius in [(8, 1), (8, 2), (16, 2)]:
        yield Row(
            f"224x224x3, nri_uniform ({points}, {radius})",
            partial(ops.lbp_histogram, face, points, radius),
            {"scikit-image": partial(skimage_histogram, face, points, radius)},
        )
    images = {f"{w}x{h}x3": picture(w, h) for w, h in [*SIZES[:2], (224, 224), *SIZES[3:]]}
    images["448x448x3[::2, ::2]"] = picture(448, 448)[::2, ::2]
    for name, image in images.items():
        for method in ("nri_uniform", "square"):
            yield Row(
                f"{name}, {method} (8, 1)",
                partial(ops.lbp_histogram, image, method=method),
                {"NumPy, calcHist": partial(vectorised_histogram, image, method)},
            )


def other_rows() -> Iterator[Row]:
    image = picture(1920, 1080)
    frame = Frame(image)
    yield Row("Frame(array)", partial(Frame, image), {})
    yield Row("quality, 700 px of 1080p BGR", partial(ops.quality, frame, (0, 0, 700, 700)), {})
    tensor = partial(ops.crop_tensor, frame, None, (160, 90), taps=2)
    yield Row("crop_tensor, 1080p BGR to 160x90, taps=2", tensor, {})
    turned = partial(ops.crop, Frame(image, rotation=90), (0, 0, 700, 700), (128, 128), taps=3)
    yield Row("crop, 700 px of 1080p BGR turned by 90 to 128x128, taps=3", turned, {})
    yield Row("lbp, 224x224x3", partial(ops.lbp, picture(224, 224)), {})
    cells = partial(ops.lbp_histogram, picture(224, 224), grid=(7, 7))
    yield Row("lbp_histogram, 224x224x3, 7x7 cells", cells, {})


def best_microseconds(calls: list[Call]) -> list[float]:
    """Take turns, so that a busy machine slows every call alike, and keep each one's best."""
    best = [math.inf] * len(calls)
    deadline, rounds = time.perf_counter() + SECONDS_PER_ROW, 0
    while rounds < 3 or time.perf_counter() < deadline:
        rounds += 1
        for index, call in enumerate(calls):
            for _ in range(2):  # The first warms the caches.
                start = time.perf_counter()
                call()
                best[index] = min(best[index], time.perf_counter() - start)
    return [seconds * 1e6 for seconds in best]


def print_table(title: str, rows: list[Row]) -> None:
    columns = ["Case", "Ours (µs)"] + ["Against", "Theirs (µs)", "Speed-up"] * bool(rows[0].rivals)
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|{' --- |' * len(columns)}")
    for row in rows:
        ours, *theirs = best_microseconds([row.ours, *row.rivals.values()])
        comparisons = [
            f" {rival} | {other:.1f} | {other / ours:.2f}x |"
            for rival, other in zip(row.rivals, theirs, strict=True)
        ]
        for comparison in comparisons or [""]:
            print(f"| {row.name} | {ours:.1f} |{comparison}", flush=True)


def main(words: list[str]) -> None:
    cv2.setNumThreads(1)
    versions = (
        f"OpenCV {cv2.__version__}, NumPy {np.__version__}, scikit-image {version('scikit-image')}"
    )
    print(f"Instruction set {ops.instruction_set()}; {versions}.")
    tables = {
        "crop": crop_rows,
        "lbp_histogram": lbp_rows,
        "convert": conversion_rows,
        "Others": other_rows,
    }
    for title, make_rows in tables.items():
        rows = [row for row in make_rows() if all(word in f"{title} {row.name}" for word in words)]
        if rows:
            print_table(title, rows)


if __name__ == "__main__":
    main(sys.argv[1:])
