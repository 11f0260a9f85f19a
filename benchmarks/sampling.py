"""sample_frames beside the better of OpenCV's seeking and grabbing, on VIDEOS."""

import math
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import click
import cv2

from fsad_edge import sample_frames

COUNT = 20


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


def milliseconds(sample: Callable[[], int]) -> float:
    """The best of five runs, or of as many as take three seconds."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 3:
        start = time.perf_counter()
        if sample() < COUNT:
            return math.inf  # OpenCV misjudges the length of some files
        times.append(time.perf_counter() - start)
    return 1e3 * min(times)


@click.command(help=__doc__)
@click.argument("videos", nargs=-1, required=True, type=Path)
def main(videos: Sequence[Path]) -> None:
    print("| Video | 20 frames | Ours, ms | OpenCV, ms | Ratio |\n|" + " --- |" * 5)
    for path in videos:
        for every, modes in ((None, {"spread": False, "exact": True}), (3, {"every third": False})):
            theirs = min(milliseconds(partial(with_opencv, path, every, s)) for s in (True, False))
            for name, exact in modes.items():
                ours = milliseconds(partial(with_ours, path, every, exact))
                print(
                    f"| {path.name} | {name} | {ours:.0f} | {theirs:.0f} | {theirs / ours:.1f}x |"
                )


if __name__ == "__main__":
    main()
