"""The frames of a capture: a picture's one, or twenty of a video, as PR-FSAD took them."""

from collections.abc import Iterator
from itertools import islice

from fsad_edge.captures import Capture
from fsad_edge.files import is_video
from fsad_edge.frame import Frame
from fsad_edge.inputs import as_frame

VIDEO_FRAMES = frozenset(index * 5 // 2 for index in range(20))  # 2 and 3 apart in turn


def frames_of(capture: Capture) -> Iterator[tuple[int, Frame]]:
    """Each after its place in the file."""
    if not is_video(capture.path):
        yield 0, as_frame(capture.path)
        return
    from fsad_edge.video import Video

    with Video(capture.path, capture.rotation) as video:
        index = -1
        for index, frame in enumerate(islice(video.frames(), max(VIDEO_FRAMES) + 1)):
            if index in VIDEO_FRAMES:
                yield index, frame
    if index < 0:
        raise ValueError(f"expected frames in {capture.path}, got none that can be decoded")


def frame_at(capture: Capture, index: int) -> Frame:
    for place, frame in frames_of(capture):
        if place == index:
            return frame
    raise ValueError(f"{capture.path} has changed: it has no frame {index}")


def count_frames(capture: Capture) -> int:
    """At most."""
    return len(VIDEO_FRAMES) if is_video(capture.path) else 1
