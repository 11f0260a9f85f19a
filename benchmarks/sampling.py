"""sample_frames beside the better of OpenCV's seeking and grabbing, on VIDEOS."""

import math
import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

import click
import cv2

from fsad_edge import sample_frames

COUNT, ROUNDS = 20, 7
OPENCV_WAYS = "seek", "grab"


def with_opencv(path: Path, every: int | None, seek: bool) -> int:
    video = cv2.VideoCapture(str(path))
    length = video.get(cv2.CAP_PROP_FRAME_COUNT)
    position = read = 0
    for number in range(COUNT):
        index = number * every if every else int((number + 0.5) * length / COUNT)
        if seek:
            video.set(cv2.CAP_PROP_POS_FRAMES, index)
        else:
            for _ in range(index - position):
                video.grab()
        read += video.read()[0]
        position = index + 1
    return read


def with_ours(path: Path, every: int | None, exact: bool) -> int:
    return sum(1 for _ in sample_frames(path, COUNT, every=every, exact=exact))


def milliseconds(ways: Mapping[str, Callable[[], int]]) -> dict[str, float]:
    """Medians of runs in turns. One that takes over two seconds, or gives too few, runs once."""
    times: dict[str, list[float]] = {name: [] for name in ways}
    for _ in range(ROUNDS):
        for name, sample in ways.items():
            if max(times[name], default=0) < 2:
                start = time.perf_counter()
                is_whole = sample() == COUNT  # OpenCV misjudges the length of some files
                times[name].append(time.perf_counter() - start if is_whole else math.inf)
    return {name: 1e3 * statistics.median(runs) for name, runs in times.items()}


@click.command(help=__doc__)
@click.argument("videos", nargs=-1, required=True, type=Path)
def main(videos: Sequence[Path]) -> None:
    print("| Video | 20 frames | Ours, ms | OpenCV, ms | Ratio |\n|" + " --- |" * 5)
    for path in videos:
        for every, modes in ((None, {"spread": False, "exact": True}), (3, {"every third": False})):
            ways = {way: partial(with_opencv, path, every, way == "seek") for way in OPENCV_WAYS}
            ways |= {name: partial(with_ours, path, every, exact) for name, exact in modes.items()}
            times = milliseconds(ways)
            theirs = min(map(times.pop, OPENCV_WAYS))
            for name, ours in times.items():
                print(
                    f"| {path.name} | {name} | {ours:.0f} | {theirs:.0f} | {theirs / ours:.2f}x |"
                )


if __name__ == "__main__":
    main()
