"""Errors of Detector() and the reference on DATA/SOURCE/{live,attack}/, as a Markdown table."""

from pathlib import Path

import click
import cv2
import numpy as np

from fsad_edge import Detector, boxes
from fsad_edge.files import pictures_in
from reference import Reference

MIN_FRAMES = 5


@click.command(help=__doc__)
@click.argument("data", type=Path)
@click.argument("peers", type=Path)
@click.option("--model", type=Path)
def main(data: Path, peers: Path, model: Path | None) -> None:
    detector, reference = Detector(model), Reference(peers, 320)
    rates = {}
    agreed = []
    print("| Source | Class | Frames | Wrong, fsad_edge | Wrong, reference |", "\n|" + " --- |" * 5)
    for folder in sorted([*data.glob("*/live"), *data.glob("*/attack")]):
        wrong, is_live = [], folder.name == "live"
        if len(paths := list(pictures_in(folder))) < MIN_FRAMES:
            continue
        for path in paths:
            bgr = np.asarray(cv2.imread(str(path)))
            wrong.append((bool(detector.check(bgr)) != is_live, reference.is_live(bgr) != is_live))
            if face := reference.find(bgr):
                middle = boxes.centered(*boxes.center(face), 1, 1)
                results = detector.check_all(bgr)
                agreed.append(any(r.box and boxes.shared_area(r.box, middle) for r in results))
        ours, theirs = rates[folder] = np.mean(wrong, axis=0)
        print(
            f"| {folder.parent.name} | {folder.name} | {len(paths)} | {ours:.1%} | {theirs:.1%} |"
        )
    apcer, bpcer = (
        np.mean([rate for folder, rate in rates.items() if folder.name == name], axis=0)
        for name in ("attack", "live")
    )
    for name, (ours, theirs) in {
        "APCER": apcer,
        "BPCER": bpcer,
        "ACER": (apcer + bpcer) / 2,
    }.items():
        print(f"| **{name}** | | | **{ours:.1%}** | **{theirs:.1%}** |")
    print(f"\nFound {np.mean(agreed):.1%} of the reference's {len(agreed)} faces.")


if __name__ == "__main__":
    main()
