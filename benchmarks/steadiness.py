"""How often is_live changes when the pictures in DATA change in ways that should not matter."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import click
import cv2
import numpy as np

from fsad_edge import Detector, Frame, Result
from fsad_edge.files import pictures_in
from fsad_edge.training.arrays import Image, Random, read_bgr

HALF_A_STOP = 2 ** (0.5 / 2.2)  # in gamma-encoded levels


def variants(
    detector: Detector, bgr: Image, result: Result, random: Random
) -> Iterator[tuple[str, Result]]:
    if result.box:
        x, y, width, height = result.box
        dx, dy, growth = random.uniform(-0.1, 0.1, 3).tolist()
        box = x + dx * width, y + dy * height, width * (1 + growth), height * (1 + growth)
        yield "Box moved and resized by up to 10%", detector.check(bgr, box)
    even = bgr[: len(bgr) // 2 * 2, : bgr.shape[1] // 2 * 2]
    pictures: dict[str, Image | Frame | bytes] = {
        "Mirrored": bgr[:, ::-1],
        "JPEG quality 60": cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 60])[1].tobytes(),
        "Half a stop brighter": cv2.convertScaleAbs(bgr, alpha=HALF_A_STOP),
        "Half a stop darker": cv2.convertScaleAbs(bgr, alpha=1 / HALF_A_STOP),
        "As YUV 4:2:0": Frame(cv2.cvtColor(even, cv2.COLOR_BGR2YUV_I420), "i420"),
        "At half size": cv2.resize(bgr, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
    }
    yield from zip(pictures, detector.check_batch(pictures.values()), strict=True)


@click.command(help=__doc__)
@click.argument("data", type=Path)
@click.option("--model", type=Path)
def main(data: Path, model: Path | None) -> None:
    detector, random = Detector(model), np.random.default_rng(0)
    changed = defaultdict(list)
    for bgr in map(read_bgr, pictures_in(data)):
        result = detector.check(bgr)
        for name, other in variants(detector, bgr, result, random):
            changed[name].append(other.is_live != result.is_live)
    print("| Change | Frames | `is_live` differs |\n|" + " --- |" * 3)
    for name, flips in changed.items():
        print(f"| {name} | {len(flips)} | {np.mean(flips):.1%} |")


if __name__ == "__main__":
    main()
