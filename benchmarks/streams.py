"""Streams beside single checks: on the sessions of CAMERAS, played in order, and on --videos."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import cycle, groupby, islice
from pathlib import Path

import click
import numpy as np

from fsad_edge import Detector, Frame, sample_frames
from fsad_edge.captures import captures_in
from fsad_edge.files import VIDEO_SUFFIXES
from fsad_edge.inputs import as_frame

TRACK = 15  # frames


def sessions(camera: Path) -> Iterator[tuple[bool, list[Frame]]]:
    """A file's name starts with its recording session."""
    for (live, *_), same in groupby(
        captures_in(camera), lambda c: (c.live, c.path.parent, c.path.name.split("_")[0])
    ):
        yield live, [as_frame(capture.path) for capture in same]


def play(detector: Detector, frames: Sequence[Frame]) -> list[bool]:
    stream = detector.stream()
    return [stream.check(frame, index / 30).is_live for index, frame in enumerate(frames)]


def compare_sessions(detector: Detector, cameras: Sequence[Path]) -> None:
    outcomes: dict[str, list[bool]] = defaultdict(list)
    for camera in cameras:
        lead_in: list[Frame] = []
        spoofs = []
        for live, frames in sessions(camera):
            kind, singles = "Live" if live else "Attack", detector.check_batch(frames)
            outcomes[f"{kind} frames accepted by check"] += [r.is_live for r in singles]
            outcomes[f"{kind} frames accepted by a stream"] += play(detector, frames)
            for start in range(0, len(frames) - TRACK + 1, TRACK):
                verdicts = play(detector, track := frames[start : start + TRACK])
                outcomes[f"{kind} tracks that reach live in {TRACK} frames"].append(any(verdicts))
                lead_in = track if live and verdicts[-1] else lead_in
            if not live:
                spoofs += [f for f, r in zip(frames, singles, strict=True) if r.verdict == "spoof"]
        outcomes["Spoofs accepted right after a live track"] += [
            play(detector, [*lead_in, spoof])[-1] for spoof in spoofs if lead_in
        ]
    print("| Measure | Of | Share |\n|" + " --- |" * 3)
    for name, events in sorted(outcomes.items()):
        print(f"| {name} | {len(events)} | {np.mean(events):.1%} |")


def compare_videos(detector: Detector, folder: Path) -> None:
    print(
        "\n| Video | Verdict | Live frames, check | stream | ms, check | stream |\n|" + " --- |" * 6
    )
    for capture in captures_in(folder, VIDEO_SUFFIXES):
        stream, rows = detector.stream(), []
        for index, frame in enumerate(sample_frames(capture.path, every=1)):
            row = np.zeros((2, 2))
            for side in (index % 2, 1 - index % 2):  # the first to read a frame pays for the cache
                start = time.perf_counter()
                result = stream.check(frame) if side else detector.check(frame)
                row[:, side] = result.is_live, time.perf_counter() - start
            rows.append(row)
        shares, times = np.mean(rows, axis=0)
        print(
            f"| {capture.path.relative_to(folder)} | {detector.check_video(capture.path).verdict} "
            f"| {shares[0]:.0%} | {shares[1]:.0%} | {1e3 * times[0]:.2f} | {1e3 * times[1]:.2f} |"
        )


def watch_memory(detector: Detector, video: Path) -> None:
    stream = detector.stream()
    for index, frame in enumerate(islice(cycle(sample_frames(video, 100, every=1)), 100_001)):
        stream.check(frame, index / 30)
        if index in (1000, 10_000, 100_000):
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            print(f"After {index} frames: {pages * 4096 / 1e6:.1f} MB")


@click.command(help=__doc__)
@click.argument("cameras", nargs=-1, type=Path)
@click.option("--videos", type=Path, help="A folder of them.")
@click.option("--memory", type=Path, help="A video to loop for 100,000 frames.")
@click.option("--model", type=Path)
def main(
    cameras: Sequence[Path], videos: Path | None, memory: Path | None, model: Path | None
) -> None:
    detector = Detector(model)
    if cameras:
        compare_sessions(detector, cameras)
    if videos:
        compare_videos(detector, videos)
    if memory:
        watch_memory(detector, memory)


if __name__ == "__main__":
    main()
