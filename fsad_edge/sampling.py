"""Choosing frames from a video."""

import os
from collections.abc import Iterator
from itertools import groupby, islice
from typing import TYPE_CHECKING

import numpy as np

from fsad_edge import boxes, ops
from fsad_edge.arguments import is_count
from fsad_edge.frame import Frame, TimedFrame

if TYPE_CHECKING:
    from fsad_edge.video import Video

DEFAULT_COUNT, MAX_COUNT = 20, 1_000_000
PATCH = 128  # `ops.quality` reads every pixel of a box this large
DISTINCT = 2.0  # levels by which two thumbnails differ on average


def sample_frames(
    path: str | os.PathLike[str],
    count: int | None = None,
    *,
    every: int | None = None,
    sharpest: bool = False,
    exact: bool = False,
) -> Iterator[TimedFrame]:
    """Up to `count` frames, 20 by default, spread evenly over a video.

    Args:
        every: Take every n-th frame from the first instead, to the end unless `count` is given.
        sharpest: Take the sharpest of each of `count` equal stretches, and drop repeats.
        exact: Never take keyframes in place of the frames at the even times.
    """
    from fsad_edge.video import Video  # PyAV takes longer to import than all the rest

    for name, number in (("count", count), ("every", every)):
        if number is not None and not is_count(number, MAX_COUNT):
            raise ValueError(f"expected {name} from 1 to {MAX_COUNT}, got {number!r}")
    if every and sharpest:
        raise ValueError("expected either every= or sharpest=, got both")
    video = Video(path)  # here, so that a bad file raises at the call

    def frames() -> Iterator[TimedFrame]:
        with video:
            if every:
                chosen: Iterator[TimedFrame] = islice(video.frames(every), count)
            elif sharpest:
                chosen = _sharpest(video, count or DEFAULT_COUNT)
            else:
                chosen = _spread(video, count or DEFAULT_COUNT, exact)
            if (first := next(chosen, None)) is None:
                raise ValueError(f"expected frames in {video.path}, got none that can be decoded")
            yield first
            yield from chosen

    return frames()


def _spread(video: "Video", count: int, exact: bool) -> Iterator[TimedFrame]:
    step = (video.end - video.start) / count
    times = [video.start + (index + 0.5) * step for index in range(count)]
    return video.frames_at(times, 0 if exact else step)


def _sharpest(video: "Video", count: int) -> Iterator[TimedFrame]:
    step, last = (video.end - video.start) / count, None
    for _, stretch in groupby(video.frames(), lambda frame: min(frame.time // step, count - 1)):
        best = max(stretch, key=_detail)
        thumbnail = ops.crop_tensor(best, None, (32, 32), "gray", taps=4)
        if last is None or np.abs(thumbnail - last).mean() >= DISTINCT:
            last = thumbnail
            yield best


def _detail(frame: Frame) -> float:
    """Measured at the frame's own resolution, since a thumbnail hides slight blur."""
    shares = (0.3, 0.5, 0.7)
    patches = (
        ops.quality(frame, boxes.centered(x * frame.width, y * frame.height, PATCH, PATCH))
        for x in shares
        for y in shares
    )
    return sum(patch.sharpness * patch.contrast for patch in patches)
