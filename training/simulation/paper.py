"""The shapes that a flat picture takes before a camera: slanted, bent or crumpled."""

import cv2
import numpy as np

from fsad_edge import boxes
from fsad_edge.training.arrays import Random
from fsad_edge.training.simulation.paint import shaded
from fsad_edge.training.simulation.shot import Shot


def slanted(picture: Shot, random: Random) -> Shot:
    """Turned away from the camera, a picture narrows as a whole. A head never does."""
    share = np.cos(random.uniform(0.3, 0.85))
    across, down = (share, 1) if random.random() < 0.55 else (1, share)
    image = cv2.resize(picture.image, None, fx=across, fy=down, interpolation=cv2.INTER_AREA)
    # A finder's box keeps nearer to a face's usual shape than the picture does.
    x, y = boxes.center(picture.face)
    width, height = picture.face[2] * across**0.6, picture.face[3] * down**0.6
    return Shot(image, boxes.centered(x * across, y * down, width, height))


def bent(picture: Shot, random: Random) -> Shot:
    """In a few smooth waves, each lit differently."""
    cells = (1, int(random.integers(3, 6)))[:: random.choice((-1, 1))]
    width, height = picture.size
    shifts = random.normal(0, random.uniform(0.02, 0.07) * picture.side, (*cells, 2))
    shifts = cv2.resize(
        (shifts - shifts.mean((0, 1))).astype("f"), picture.size, interpolation=cv2.INTER_CUBIC
    )
    shifts[..., 0] += np.arange(width, dtype="f")
    shifts[..., 1] += np.arange(height, dtype="f")[:, None]
    image = cv2.remap(picture.image, shifts, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return Shot(shaded(image, np.exp(random.normal(0, 0.1, (*cells, 1)))), picture.face)


def crumpled(picture: Shot, random: Random) -> Shot:
    """Folded or taped to fit a head: facets that are shifted, turned and lit on their own."""
    image, middle = picture.image.copy(), np.array(boxes.center(picture.face))
    for _ in range(random.integers(1, 7)):
        angle = random.uniform(0, 2 * np.pi)
        apex = middle + random.uniform(0, 0.4) * picture.side * _toward(angle)
        rays = angle + random.normal(0, 0.5) + np.array([-1, 1]) * random.uniform(0.1, 0.9)
        corners = np.vstack([apex, apex + picture.side * _toward(rays)]).astype(np.int32)
        facet = cv2.fillPoly(np.zeros(image.shape[:2], np.uint8), [corners], (255,))
        turn = cv2.getRotationMatrix2D(apex.tolist(), random.normal(0, 12), 1)
        turned = cv2.warpAffine(picture.image, turn, picture.size, borderMode=cv2.BORDER_REPLICATE)
        lit = cv2.convertScaleAbs(
            turned, None, np.exp(random.normal(-0.03, 0.15)), random.uniform(0, 20)
        )
        cv2.copyTo(lit, facet, image)
    return Shot(image, picture.face)


def _toward(angle: float | np.ndarray) -> np.ndarray:
    return np.stack([np.cos(angle), np.sin(angle)], -1)
