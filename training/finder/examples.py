"""Cutting the two networks' examples from scenes, through the SDK's own kernels."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from fsad_edge import boxes, ops
from fsad_edge.finders import cascade
from fsad_edge.frame import Box, Frame
from fsad_edge.runtime import Network, Tensor
from fsad_edge.training.arrays import Example, Floats, Random, log_uniform
from fsad_edge.training.finder.labels import CERTAIN, POINTS, SCORE, box_of
from fsad_edge.training.finder.scenes import Material, Scene
from fsad_edge.training.sampling import shuffled
from fsad_edge.training.simulation.paint import saturated

TILE = 64
FACE_PIXELS = 9.0, 56.0  # wider than a pyramid level's share, so that the levels overlap
MINING_THRESHOLD = 0.04
SMALLEST_PIXELS = 14
POOL_SIZE = 2048


def proposer_examples(material: Material, random: Random) -> Iterator[Example]:
    def cut(scene: Scene) -> list[Example]:
        frame = Frame(scene.image)
        return [_tile(frame, scene.faces, random) for _ in range(12)]

    return shuffled(map(cut, material.scenes(random)), POOL_SIZE, random)


def refiner_examples(material: Material, proposer: bytes, random: Random) -> Iterator[Example]:
    """Faces seen from rough boxes, and whatever else the proposer takes for one."""
    network = Network(proposer, "the new proposer", threads=1)

    def cut(scene: Scene) -> list[Example]:
        frame = Frame(scene.image)
        examples = []
        if len(faces := _usable(frame, scene.faces)):
            for face in random.choice(faces, 6):
                view = _windowed(scene, face, random)
                examples.append(_look(view[0], _jittered(box_of(view[1]), random), view[1], random))
        for hunted in (scene, _estranged(scene, random)):
            frame = Frame(hunted.image)
            proposals = cascade.propose(
                network, frame, MINING_THRESHOLD, log_uniform(random, 0.1, 0.2)
            )
            mistakes = (
                box
                for _, box in proposals
                if all(boxes.overlap(box, box_of(face)) < 0.2 for face in hunted.faces)
            )
            examples += [
                _look(frame, _jittered(box, random, 0.5), None, random)
                for box in islice(mistakes, 5)
            ]
        return examples

    return shuffled(map(cut, material.scenes(random)), POOL_SIZE, random)


def _estranged(scene: Scene, random: Random) -> Scene:
    """A part of the scene, upside down and in other colours: shapes that no room or coat has."""
    height, width = scene.image.shape[:2]
    left, top = random.integers((width // 2, height // 2))
    image = scene.image[top:, left:][::-1]
    if random.random() < 0.6:
        image = saturated(image, random.uniform(0.8, 2), random.normal(0, 0.25, (3, 3)))
    faces = scene.faces.copy()
    faces[:, 0] -= left
    faces[:, 1] = height - faces[:, 1] - faces[:, 3]
    return Scene(image, faces)


def _usable(frame: Frame, faces: Floats) -> Floats:
    centers = faces[:, :2] + faces[:, 2:4] / 2
    inside = ((centers > 0) & (centers < (frame.width, frame.height))).all(axis=1)
    usable: Floats = faces[inside & (faces[:, SCORE] >= CERTAIN) & (faces[:, 2] >= SMALLEST_PIXELS)]
    return usable


def _noisy(image: Tensor, random: Random) -> Tensor:
    if random.random() < 0.25:
        image += random.standard_normal(image.shape[1:], np.float32) * log_uniform(random, 1, 6)
    return image


def _tile(frame: Frame, faces: Floats, random: Random) -> Example:
    usable = _usable(frame, faces)
    if len(usable) and random.random() < 0.8:
        box = box_of(usable[random.integers(len(usable))])
        # Small faces are the hard ones.
        largest = FACE_PIXELS[1] if random.random() < 0.75 else 2 * FACE_PIXELS[0]
        scale = log_uniform(random, FACE_PIXELS[0], largest) / boxes.side(box)
        corner = np.array(boxes.center(box)) - random.uniform(2, TILE - 2, 2) / scale
    else:
        scale = log_uniform(random, 60, 300) / max(frame.width, frame.height)
        corner = random.uniform(0, (frame.width, frame.height)) - TILE / 2 / scale
    if random.random() < 0.7:  # mostly inside the frame, as the thumbnails are
        slack = np.array([frame.width, frame.height]) - TILE / scale
        corner = corner.clip(np.minimum(slack, 0), np.maximum(slack, 0))
    region = (corner[0], corner[1], TILE / scale, TILE / scale)
    image = ops.crop_tensor(frame, region, (TILE, TILE), taps=cascade.PROPOSER_TAPS)

    cells = TILE // cascade.STRIDE
    label = np.zeros((cells, cells), np.int8)  # 1: face, 0: background, -1: either will do
    target = np.zeros((3, cells, cells), np.float32)
    for face in faces:
        x, y = ((face[:2] + face[2:4] / 2 - corner) * scale / cascade.STRIDE).tolist()
        side = boxes.side(box_of(face)) * scale
        if side < 5 or not (-3 < x < cells + 2 and -3 < y < cells + 2):
            continue
        dx, dy = x - np.arange(cells), y - np.arange(cells)[:, None]
        distance = np.maximum(abs(dx), abs(dy))
        if side < 1.5 * FACE_PIXELS[1]:
            label[(distance < 0.5 + side / 32) & (label == 0)] = -1
        if face[SCORE] >= CERTAIN and FACE_PIXELS[0] <= side <= FACE_PIXELS[1]:
            near = distance <= max(0.6, side / 48, min(distance.min(), 1))
            label[near] = 1
            target[0][near] = np.broadcast_to(dx, near.shape)[near]
            target[1][near] = np.broadcast_to(dy, near.shape)[near]
            target[2][near] = np.log(side / cascade.ANCHOR)
    return {"image": _noisy(image, random), "label": label, "box": target}


def _windowed(scene: Scene, face: Floats, random: Random) -> tuple[Frame, Floats]:
    """Sometimes moves the frame's edges in, up to cutting the face."""
    if random.random() < 0.8:
        return Frame(scene.image), face
    box = box_of(face)
    middle = np.array(boxes.center(box))
    reach = random.uniform(0.2, 1.2, (2, 2)) * boxes.side(box)
    left, top = (middle - reach[0]).clip(0).astype(int)
    right, bottom = (middle + reach[1]).astype(int) + 1
    face = face.copy()
    face[:2] -= (left, top)
    face[POINTS] -= np.tile((left, top), 5)
    return Frame(scene.image[top:bottom, left:right]), face


def _jittered(box: Box, random: Random, strength: float = 1.0) -> Box:
    dx, dy, growth = (random.normal(size=3).clip(-2.5, 2.5) * strength).tolist()
    (x, y), side = boxes.center(box), boxes.side(box)
    rough = side * 1.17**growth
    return boxes.centered(x + 0.09 * dx * side, y + 0.09 * dy * side, rough, rough)


def _look(frame: Frame, rough: Box, face: Floats | None, random: Random) -> Example:
    shape = np.zeros(14, np.float32)
    if face is not None:
        middle, side = np.array(boxes.center(rough)), boxes.side(rough)
        shape[:2] = (boxes.center(box_of(face)) - middle) / side
        shape[2:4] = np.log(face[2:4] / side)
        shape[4:] = ((face[POINTS].reshape(5, 2) - middle) / side).ravel()
    return {
        "image": _noisy(cascade.refiner_input(frame, rough), random),
        "label": np.array(face is not None, np.float32),
        "shape": shape,
    }
