"""Median time of one check beside the reference, on the 640x480 pictures in DATA."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click
import cv2
import numpy as np

from fsad_edge import Detector, Frame
from fsad_edge.bench.frames import in_format
from fsad_edge.files import pictures_in
from reference import Array, Reference

FRAMES, ROUNDS = 60, 7
SIZES = (320, 240), (640, 480), (1920, 1080), (3840, 2160)


def milliseconds(check: Callable[[Any], object], frames: Sequence[Array]) -> float:
    stamps = [time.perf_counter()]
    for frame in frames:
        check(frame)
        stamps.append(time.perf_counter())
    return 1e3 * float(np.median(np.diff(stamps)))


def resized(bgr: Array, size: tuple[int, int]) -> Array:
    margin = (480 - 640 * size[1] // size[0]) // 2
    return cv2.resize(bgr[margin : 480 - margin], size)


@click.command(help=__doc__)
@click.argument("data", type=Path)
@click.argument("peers", type=Path)
def main(data: Path, peers: Path) -> None:
    cv2.setNumThreads(1)
    detector, reference = Detector(), Reference(peers, 160)
    paths = list(pictures_in(data))
    pictures = [np.asarray(cv2.imread(str(path))) for path in paths[:: len(paths) // FRAMES + 1]]
    pictures = [picture for picture in pictures if picture.shape == (480, 640, 3)]
    contestants = {
        "BGR": (detector.check, reference.is_live),
        "NV12": (
            lambda nv12: detector.check(Frame(nv12, "nv12")),
            lambda nv12: reference.is_live(cv2.cvtColor(nv12, cv2.COLOR_YUV2BGR_NV12)),
        ),
    }
    print("| Frame | Frames | fsad_edge, ms | Reference, ms | Ratio |\n|" + " --- |" * 5)
    for size in SIZES:
        frames = [resized(picture, size) for picture in pictures]
        # A frame with no face, or behind a gate, would flatter either side.
        frames = [
            f for f in frames if reference.find(f) and detector.check(f).live_score is not None
        ]
        for name, pair in contestants.items():
            given = frames if name == "BGR" else [in_format(frame, "nv12") for frame in frames]
            times = [[milliseconds(check, given) for check in pair] for _ in range(ROUNDS)]
            ours, theirs = np.median(times, axis=0)
            label = f"{size[0]}x{size[1]} {name} | {len(frames)}"
            print(f"| {label} | {ours:.2f} | {theirs:.2f} | {theirs / ours:.1f}x |")


if __name__ == "__main__":
    main()
