"""Errors of Detector() and the reference on DATA/SOURCE/{live,attack/KIND}/, as Markdown."""

from collections import defaultdict
from pathlib import Path

import click
import cv2
import numpy as np

from fsad_edge import Detector, boxes
from fsad_edge.files import pictures_in
from fsad_edge.frame import Box
from reference import Array, Reference

MIN_FRAMES = 5
RESAMPLES = 10_000


def window(bgr: Array, face: Box, context: float) -> Array:
    x, y, side, _ = boxes.squared(face, context)
    return bgr[max(int(y), 0) : int(y + side), max(int(x), 0) : int(x + side)]


def without_shortcut(bgr: Array, face: Box, shortcut: str) -> Array:
    if shortcut == "edges":
        return window(bgr, face, 1.5)
    return cv2.convertScaleAbs(bgr, alpha=min(100 / window(bgr, face, 0.7).mean(), 2.5))


def print_summary(name: str, *classes: list[Array]) -> None:
    """The mean over sources, with an interval from resampling them: their frames are too alike."""
    random = np.random.default_rng(0)
    means = np.mean([np.mean(rates, axis=0) for rates in classes], axis=0)
    draws = np.mean([random.choice(r, (RESAMPLES, len(r))).mean(axis=1) for r in classes], axis=0)
    cells = (
        f"{mean:.1%} ({100 * low:.0f} to {100 * high:.0f})"
        for mean, low, high in zip(means, *np.percentile(draws, (2.5, 97.5), axis=0), strict=True)
    )
    print(f"| **{name}** | | | {' | '.join(cells)} |")


@click.command(help=__doc__)
@click.argument("data", type=Path)
@click.argument("peers", type=Path)
@click.option("--model", type=Path)
@click.option("--without", type=click.Choice(["brightness", "edges"]), help="A cue to take away.")
def main(data: Path, peers: Path, model: Path | None, without: str | None) -> None:
    detector, reference = Detector(model), Reference(peers, 320)
    rates: dict[str, list[Array]] = defaultdict(list)
    agreed = []
    print("| Source | Class | Frames | Wrong, fsad_edge | Wrong, reference |\n|" + " --- |" * 5)
    for folder in sorted([*data.glob("*/live"), *data.glob("*/attack")]):
        if len(paths := list(pictures_in(folder))) < MIN_FRAMES:
            continue
        wrong = defaultdict(list)
        for path in paths:
            bgr = np.asarray(cv2.imread(str(path)))
            face = reference.find(bgr)
            if face and without:
                bgr = without_shortcut(bgr, face, without)
            elif face:
                middle = boxes.centered(*boxes.center(face), 1, 1)
                results = detector.check_all(bgr)
                agreed.append(any(r.box and boxes.shared_area(r.box, middle) for r in results))
            verdicts = detector.check(bgr).is_live, reference.is_live(bgr)
            for group in {folder.name, path.parent.name}:
                wrong[group].append(np.not_equal(verdicts, folder.name == "live"))
        for group, errors in wrong.items():
            rates[group].append(np.mean(errors, axis=0))
        cells = " | ".join(f"{rate:.1%}" for rate in rates[folder.name][-1])
        print(f"| {folder.parent.name} | {folder.name} | {len(paths)} | {cells} |")
    for kind in sorted(rates.keys() - {"live", "attack"}):
        print_summary(f"APCER, {kind}", rates[kind])
    print_summary("APCER", rates["attack"])
    print_summary("BPCER", rates["live"])
    print_summary("ACER", rates["attack"], rates["live"])
    if agreed:
        print(f"\nFound {np.mean(agreed):.1%} of the reference's {len(agreed)} faces.")


if __name__ == "__main__":
    main()
