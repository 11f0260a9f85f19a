"""Adapt to each of CAMERAS' first 50 frames per class; test on the rest, and on other cameras."""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np

from accuracy import without_shortcut
from fsad_edge import Detector
from fsad_edge.captures import Capture, captures_in
from fsad_edge.export.site.adaptation import adapt
from fsad_edge.liveness import DEFAULT_MODEL
from fsad_edge.training.arrays import Floats, read_bgr

FIRST = 50


def mistakes(detector: Detector, captures: Sequence[Capture], matched: bool = False) -> Floats:
    wrong = []
    for capture in captures:
        result = detector.check(bgr := read_bgr(capture.path))
        if matched and result.box:
            result = detector.check(without_shortcut(bgr, result.box, "brightness"))
        wrong.append(result.is_live != capture.live)
    return np.array(wrong, np.float32)


@click.command(help=__doc__)
@click.argument("cameras", nargs=-1, required=True, type=Path)
@click.option("--model", type=Path, default=DEFAULT_MODEL)
def main(cameras: Sequence[Path], model: Path) -> None:
    classes = {
        camera: [[c for c in captures_in(camera) if c.live == live] for live in (True, False)]
        for camera in cameras
    }
    print("| Camera | Seconds | Errors | Brightness matched | Others' ACER |\n|" + " --- |" * 5)
    totals = np.zeros((2, 2))
    for camera, (live, attacks) in classes.items():
        with tempfile.TemporaryDirectory() as folder:
            out, start = Path(folder) / "adapted.onnx", time.perf_counter()
            try:
                list(adapt(live[:FIRST] + attacks[:FIRST], model, out))
                took = f"{time.perf_counter() - start:.1f}"
            except ValueError:
                out, took = model, "refused"
            pair = Detector(model), Detector(out)
        rest = live[FIRST:] + attacks[FIRST:]
        counts = [[mistakes(d, rest, matched).sum() for d in pair] for matched in (False, True)]
        others = [same for other in cameras if other != camera for same in classes[other]]
        before, after = (np.mean([mistakes(d, same).mean() for same in others]) for d in pair)
        cells = " | ".join(f"{old:.0f} to {new:.0f}" for old, new in counts)
        print(f"| {camera.name} | {took} | {cells} | {before:.1%} to {after:.1%} |")
        totals += counts
    print(f"| All | | {' | '.join(f'{old:.0f} to {new:.0f}' for old, new in totals)} | |")


if __name__ == "__main__":
    main()
