"""Scenes: labelled pictures, dressed, turned, mirrored, relit and set into rooms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from fsad_edge.training.arrays import Floats, Image, Random, read_bgr
from fsad_edge.training.finder.labels import BOX, CERTAIN, POINTS, SCORE
from fsad_edge.training.sampling import draw
from fsad_edge.training.simulation import camera, wear

LONG_SIDE = 400  # larger pictures are shrunk first: neither network sees finer detail
MIRRORED_POINTS = [1, 0, 2, 4, 3]


@dataclass(frozen=True)
class Scene:
    image: Image
    faces: Floats


@dataclass(frozen=True)
class Material:
    """Labelled pictures by source, and pictures of no one."""

    sources: Sequence[Sequence[tuple[Path, Floats]]]
    backgrounds: Sequence[Path]

    def scenes(self, random: Random) -> Iterator[Scene]:
        no_faces = self.sources[0][0][1][:0]
        room = None
        while True:
            if room is None or random.random() < 0.2:
                path = draw([self.backgrounds], random)
                scene = _turned(Scene(read_bgr(path), no_faces), random)
                room = scene.image
            else:
                path, faces = draw(self.sources, random)
                scene = _dressed(Scene(read_bgr(path), faces), random)
                if max(scene.image.shape[:2]) < LONG_SIDE * 0.7 and random.random() < 0.7:
                    scene = _set_into(room, scene, random)
                scene = _turned(scene, random)
            yield Scene(camera.relight(scene.image, random), scene.faces)


def _dressed(scene: Scene, random: Random) -> Scene:
    for face in scene.faces[scene.faces[:, SCORE] >= CERTAIN]:
        if random.random() < 0.17:
            wear.add_mask(scene.image, face, random)
        if random.random() < 0.12:
            wear.add_glasses(scene.image, face, random)
    return scene


def _moved(faces: Floats, matrix: Floats) -> Floats:
    determinant = np.linalg.det(matrix[:, :2])
    sizes = faces[:, 2:4] * np.sqrt(abs(determinant))
    centers = (faces[:, :2] + faces[:, 2:4] / 2) @ matrix[:, :2].T + matrix[:, 2]
    points = faces[:, POINTS].reshape(-1, 5, 2) @ matrix[:, :2].T + matrix[:, 2]
    moved = faces.copy()
    moved[:, BOX] = np.hstack([centers - sizes / 2, sizes])
    moved[:, POINTS] = (points[:, MIRRORED_POINTS] if determinant < 0 else points).reshape(-1, 10)
    return moved


def _turned(scene: Scene, random: Random) -> Scene:
    image = scene.image
    while max(image.shape[:2]) > 1.5 * LONG_SIDE:
        image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    height, width = image.shape[:2]
    angle = random.normal(0, 16) if random.random() < 0.6 else 0
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), angle, 1).astype(float)
    matrix[0] *= (stretch := random.uniform(0.88, 1.12))
    size = round(width * stretch), height
    if random.random() < 0.5:
        matrix[0] = [0, 0, size[0]] - matrix[0]
    turned = cv2.warpAffine(image, matrix, size)
    matrix[:, :2] *= width / scene.image.shape[1]
    return Scene(turned, _moved(scene.faces, matrix))


def _set_into(room: Image, scene: Scene, random: Random) -> Scene:
    """Close-ups have no surroundings; without some, the finder would learn their black margin."""
    height, width = scene.image.shape[:2]
    canvas = cv2.resize(room, (2 * width, 2 * height))
    left, top = random.integers(width), random.integers(height)
    ramp = np.minimum(np.linspace(0, 1, 32), np.linspace(1, 0, 32)) / random.uniform(0.02, 0.15)
    alpha = cv2.resize(np.outer(ramp.clip(0, 1), ramp.clip(0, 1)).astype("f"), (width, height))
    window = canvas[top : top + height, left : left + width]
    window[:] = cv2.blendLinear(scene.image, window, alpha, 1 - alpha)
    return Scene(canvas, _moved(scene.faces, np.array([[1.0, 0, left], [0, 1, top]])))
