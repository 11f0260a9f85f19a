"""`fsad live`."""

import json
import time
from collections import deque
from collections.abc import Iterator

import click

from fsad_edge import Detector, Frame, Reason, Result, Verdict, annotate
from fsad_edge.camera import Camera
from fsad_edge.cli.options import with_detector
from fsad_edge.window import Window, no_signal

NO_SIGNAL = Result(Verdict.INCONCLUSIVE, reasons=(Reason.NO_SIGNAL,))


@click.command()
@click.argument("source", default="0")
@click.option("--json", "as_json", is_flag=True, help="Open no window, and print JSON lines.")
@with_detector
def live(source: str, as_json: bool, detector: Detector) -> None:
    """Judge the largest face before a camera, until Q or Ctrl-C is pressed.

    SOURCE is a camera's number (0 by default) or device, an RTSP or HTTP URL, a GStreamer
    pipeline, or a video file.
    """
    window = None if as_json else Window("fsad live", "pass --json")
    start = time.monotonic()
    with Camera(source) as camera:
        for frame, result, rate in _judged(camera, detector):
            if not window:
                timing = {"time": round(time.monotonic() - start, 3), "fps": round(rate, 1)}
                click.echo(json.dumps({**timing, **result.to_dict()}))
                continue
            annotate.draw_result(
                image := annotate.as_image(frame) if frame else no_signal(), result
            )
            hint = result.reasons[0].hint if result.reasons else ""
            annotate.draw_banner(image, f"{rate:.0f} fps   {hint}")
            window.show(image)
            if window.is_closed:
                break


def _judged(camera: Camera, detector: Detector) -> Iterator[tuple[Frame | None, Result, float]]:
    """Each frame with its result and the frame rate."""
    stream, stamps = detector.stream(), deque[float](maxlen=30)
    for frame in camera:
        if frame is None:
            stamps.clear()
            yield None, NO_SIGNAL, 0
        else:
            stamps.append(time.perf_counter())
            yield frame, stream.check(frame), (len(stamps) - 1) / (stamps[-1] - stamps[0] or 1)
