"""Verdicts by FairFace group, by pitch and on NUAA's test lists: pictures left out of training."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np

from finder import CLOSE_UP, fairface_pictures, pointing
from fsad_edge import Detector, Verdict
from fsad_edge.inputs import Picture
from fsad_edge.training.arrays import read_bgr
from fsad_edge.training.simulation import camera, recapture
from fsad_edge.training.simulation.shot import Shot


def trials(data: Path, fairface: str) -> Iterator[tuple[str, Picture]]:
    random, room = np.random.default_rng(0), read_bgr(min((data / "rooms").glob("*9_*.jpg")))
    for race, path in fairface_pictures(data / "fairface", fairface):
        victim = Shot(read_bgr(path), CLOSE_UP)
        yield f"FairFace | {race}", victim.image
        # Accepting a group's live faces more often must not come from accepting its attacks.
        attack = recapture.filling_frame(victim, room, victim.side, random)
        yield f"FairFace, simulated attack | {race}", camera.photograph(attack, random).image
    for group, image, _ in pointing(data / "pointing04"):
        yield group, image
    for folder, group in (("Client", "live"), ("Imposter", "prints")):
        for line in (data / "nuaa" / f"{folder.lower()}_test_raw.txt").read_text().split():
            yield f"NUAA test | {group}", data / "nuaa" / f"{folder}Raw" / line.replace("\\", "/")


@click.command(help=__doc__)
@click.argument("data", type=Path)
@click.option("--model", type=Path)
@click.option(
    "--fairface",
    type=click.Choice(["val", "train"]),
    default="val",
    help="Training draws on `train`, but it is eight times as large, so its gaps are less noisy.",
)
def main(data: Path, model: Path | None, fairface: str) -> None:
    detector = Detector(model)
    groups: dict[str, Counter[Verdict]] = defaultdict(Counter)
    for group, picture in trials(data, fairface):
        groups[group][detector.check(picture).verdict] += 1
    print("| Set | Group | Pictures | Live | Spoof | Inconclusive | No face |\n|" + " --- |" * 7)
    for group, counts in sorted(groups.items()):
        shares = " | ".join(f"{counts[verdict] / counts.total():.1%}" for verdict in Verdict)
        print(f"| {group} | {counts.total()} | {shares} |")


if __name__ == "__main__":
    main()
