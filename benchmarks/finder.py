"""The finder's recall, false alarms and steadiness on pictures left out of its training."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import click
import cv2
import numpy as np

from fsad_edge import Frame, boxes, ops
from fsad_edge.finders.cascade import Finder
from fsad_edge.frame import Box
from fsad_edge.training.arrays import Image, read_bgr

Trial = tuple[str, Image, Box]
CLOSE_UP = (22, 22, 180, 180)  # where FairFace's aligned crops have the face


def fairface_pictures(root: Path, part: str = "val") -> list[tuple[str, Path]]:
    with (root / f"{part}.csv").open(encoding="utf-8") as file:
        return [(row["race"], root / row["file"]) for row in csv.DictReader(file)]


def fairface(root: Path, rooms: list[Image]) -> Iterator[Trial]:
    """Each crop as it is, then pasted into a room at a fifth and a tenth of its width."""
    for index, (race, path) in enumerate(fairface_pictures(root)):
        crop = read_bgr(path)
        yield f"FairFace close-up | {race}", crop, CLOSE_UP
        for side in (160, 80):
            scene = rooms[index % len(rooms)].copy()
            left, top = index % (641 - side), index % (479 - side)
            scene[top : top + side, left : left + side] = ops.crop(crop, None, (side, side), "bgr")
            face = boxes.squared((left, top, side, side), 0.8)
            yield f"FairFace, {face[2]:.0f} px | {race}", scene, face
            yield f"FairFace, {face[2]:.0f} px, dim | {race}", scene // 4, face


def pointing(root: Path) -> Iterator[Trial]:
    for path in sorted(root.glob("Person1*/*.jpg")):
        pitch, yaw = map(int, re.findall(r"[+-]\d+", path.stem))
        if abs(pitch) <= 30 and abs(yaw) <= 45:
            x, y, width, height = map(float, path.with_suffix(".txt").read_text().split()[-4:])
            face = boxes.centered(x, y, width, height)
            yield f"Pointing'04 | pitch {pitch:+d}", read_bgr(path), face


def masks(root: Path) -> Iterator[Trial]:
    for path in sorted(root.glob("images/*0.png")):
        image = read_bgr(path)
        for item in ElementTree.parse(root / "xml" / f"{path.stem}.xml").iter("object"):
            left, top, right, bottom = (float(str(n.text)) for n in item.iterfind("bndbox/*"))
            if right - left >= max(image.shape) / 10:
                yield (
                    f"Masks | {item.findtext('name')}",
                    image,
                    (left, top, right - left, bottom - top),
                )


def wobble(finder: Finder, image: Image) -> float:
    """RMS movement of the box's edges, in face sides, as the picture slides pixel by pixel."""
    edges = []
    for shift in range(8):
        if faces := finder.find(Frame(np.roll(image, shift, (0, 1)))):
            x, y, width, height = faces[0].box
            edges.append(np.array([x, y, x + width, y + height]) - shift)
    return float(
        np.sqrt(np.var(edges, axis=0).mean()) / np.mean(np.ptp(np.reshape(edges, (-1, 2, 2)), 1))
    )


@click.command(help=__doc__)
@click.argument("data", type=Path)
@click.option("--finder", "folder", type=Path)
def main(data: Path, folder: Path | None) -> None:
    finder = Finder(folder)
    rooms, alarms = [], 0
    for path in sorted(data.glob("rooms/*[09]_*.jpg")):
        alarms += bool(finder.find(Frame(room := read_bgr(path))))
        rooms.append(cv2.resize(room, (640, 480), interpolation=cv2.INTER_AREA))
    print(f"A face in {alarms} of {len(rooms)} rooms ({alarms / len(rooms):.1%}).")
    frontal = [read_bgr(path) for path in data.glob("pointing04/Person1*/*[+-]0[+-]0.jpg")]
    print(f"Box wobble: {np.mean([wobble(finder, image) for image in frontal]):.1%} of the face.\n")
    found = defaultdict(list)
    for trials in (
        fairface(data / "fairface", rooms),
        pointing(data / "pointing04"),
        masks(data / "masks"),
    ):
        for group, image, face in trials:
            faces = finder.find(Frame(image))
            found[group].append(any(boxes.overlap(f.box, face) > 0.3 for f in faces))
    print("| Set | Group | Faces | Found |\n|" + " --- |" * 4)
    for group, hits in sorted(found.items()):
        print(f"| {group} | {len(hits)} | {np.mean(hits):.1%} |")


if __name__ == "__main__":
    main()
