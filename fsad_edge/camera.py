"""A source of live frames that always gives its newest, and outlasts a lost connection."""

import re
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from fsad_edge.frame import Frame, TimedFrame
from fsad_edge.sampling import sample_frames

SILENCE = 1.0  # seconds without a frame, after which the reader is told
RETRY = 0.5  # seconds between attempts to reconnect
TIMEOUT_MS = 5000


def opencv() -> ModuleType:
    try:
        import cv2
    except ImportError as error:
        raise ValueError(
            f'cameras and windows need OpenCV ({error}): in the checkout, pip install ".[camera]"'
        ) from error
    return cv2


class Camera:
    """`source` is a camera's number or device, a URL, a GStreamer pipeline or a video file.

    Iterating gives frames, and None for each second without one. A file plays at its own pace.
    """

    def __init__(self, source: str) -> None:
        self._source = source
        self._arrived, self._closed = threading.Condition(), threading.Event()
        self._newest: Frame | None = None
        self._has_ended = False
        self._failure: Exception | None = None
        is_device = source.isdecimal() or source.startswith("/dev/")
        if is_device or (("://" in source or "!" in source) and not Path(source).is_file()):
            frames = self._captured(opencv())
            self._newest = next(frames)  # so that a wrong source fails here
        else:
            frames = self._paced(sample_frames(source, every=1))
        self._reader = threading.Thread(target=self._read, args=(frames,), daemon=True)
        self._reader.start()

    def __enter__(self) -> "Camera":
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._reader.join(TIMEOUT_MS / 1000)

    def __iter__(self) -> Iterator[Frame | None]:
        while True:
            with self._arrived:
                self._arrived.wait_for(lambda: self._newest or self._has_ended, SILENCE)
                frame, self._newest = self._newest, None
                if frame is None and self._has_ended:
                    break
            yield frame
        if self._failure:
            raise self._failure

    def _read(self, frames: Iterator[Frame]) -> None:
        try:
            for frame in frames:
                with self._arrived:
                    self._newest = frame
                    self._arrived.notify()
        except Exception as error:  # raised again in the thread that iterates
            self._failure = error
        with self._arrived:
            self._has_ended = True
            self._arrived.notify()

    def _paced(self, frames: Iterator[TimedFrame]) -> Iterator[Frame]:
        start = time.monotonic()
        for frame in frames:
            if self._closed.wait(start + frame.time - time.monotonic()):
                return
            yield frame

    def _captured(self, cv2: ModuleType) -> Iterator[Frame]:
        arguments: list[object] = [int(self._source) if self._source.isdecimal() else self._source]
        if re.match(r"\w+://", self._source):
            waits = cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, cv2.CAP_PROP_READ_TIMEOUT_MSEC
            arguments += [cv2.CAP_FFMPEG, [waits[0], TIMEOUT_MS, waits[1], TIMEOUT_MS]]
        elif "!" in self._source:
            if not cv2.videoio_registry.hasBackend(cv2.CAP_GSTREAMER):
                raise ValueError(
                    "expected an OpenCV with GStreamer, as JetPack's and Debian's are: "
                    "the pip packages have none"
                )
            arguments.append(cv2.CAP_GSTREAMER)
        has_worked = False
        while True:
            capture = cv2.VideoCapture(*arguments)
            try:
                while not self._closed.is_set() and (image := capture.read()[1]) is not None:
                    has_worked = True
                    yield Frame(image)
            finally:
                capture.release()
            if not has_worked:
                without_password = re.sub(r"(?<=://)\S*@|\?\S*", "", self._source)
                raise OSError(f"expected frames from the camera {without_password}, got none")
            if self._closed.wait(RETRY):
                return
