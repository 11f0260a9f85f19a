"""Staging an attack: a print, a cut-out or a screen, held up in a room."""

import cv2
import numpy as np

from fsad_edge import boxes, ops
from fsad_edge.training.arrays import Floats, Image, Random, log_uniform
from fsad_edge.training.simulation import media, paper
from fsad_edge.training.simulation.paint import Size, blended, blurred, shaded
from fsad_edge.training.simulation.shot import Shot

STAGE = 3.2  # the simulated frame's side, in face sides
SCREENS = 0.5  # their share of the attacks
PHONES = 0.6  # their share of the screens


def filling_frame(victim: Shot, room: Image, side: float, random: Random) -> Shot:
    """An attack that shows no edge, with the victim's face `side` pixels wide."""
    picture = victim.framed(np.full(4, STAGE / 2), side).varied(random)
    if random.random() < SCREENS:
        item = _displayed(picture, _backdrop(room, picture.size, random), 0.5, random)
    else:
        item = _printed(picture, room, 0.5, random)
    return paper.slanted(item, random) if random.random() < 0.35 else item


def held_up(victim: Shot, room: Image, side: float, random: Random) -> Shot:
    """A screen, a sheet or a cut-out in the room, with the victim's face `side` pixels wide."""
    stage = _backdrop(room, (round(STAGE * side),) * 2, random)
    reach = random.uniform([0.55, 0.7, 0.55, 0.7], [1.3, 1.4, 1.3, 1.9])
    if random.random() < 0.3:  # a passport photo
        reach = random.uniform([0.55, 0.75, 0.55, 0.65], [0.85, 1.1, 0.85, 1.1])
    if random.random() < 0.3:  # a monitor or a poster, of which one or two edges show
        reach[random.permutation(4)[: random.integers(2, 4)]] = STAGE / 2 + 0.3
    picture = victim.framed(reach, side).varied(random)
    if random.random() < 0.25:
        picture = paper.slanted(picture, random)
    if random.random() < SCREENS:
        item, mask = _device(picture, stage, random)
        # The camera exposes for the screen, which leaves the room dark.
        stage = cv2.convertScaleAbs(stage, alpha=random.uniform(0.3, 1.1))
    elif random.random() < 0.25:
        item = _printed(picture, room, 0.3, random)
        mask = _silhouette(picture, random.uniform(0.5, 0.72), random.random() < 0.4, random)
    else:
        item, mask = _sheet(picture, room, random)
    middle = np.array(stage.shape[1::-1]) / 2 + random.normal(0, 0.15 * side, 2)
    shot, mask = _placed(item, mask, stage, middle, 0.15, random)
    if random.random() < 0.4:
        _add_fingers(shot, mask, random)
    return shot


def masked(victim: Shot, wearer: Shot, random: Random) -> Shot:
    """The victim's face cut from paper, whole or in part, before the wearer's own."""
    side = wearer.side * random.uniform(0.9, 1.15)
    item = _printed(victim.framed(np.full(4, 0.8), side).varied(random), wearer.image, 0.0, random)
    if random.random() < 0.6:  # both are in one light
        gain = (wearer.brightness() / item.brightness()) ** 0.8 * random.uniform(0.9, 1.3)
        item = Shot(cv2.convertScaleAbs(item.image, alpha=min(gain, 2)), item.face)
    if random.random() < 0.5:
        item = paper.crumpled(item, random)
    if random.random() < 0.3:
        item = paper.slanted(item, random)
    mask = _silhouette(item, random.uniform(0.36, 0.58), False, random)
    x, y = boxes.center(item.face)
    if random.random() < 0.3:  # down to the nose, or only a band across the eyes
        mask[round(y + random.uniform(0.05, 0.3) * side) :] = 0
        mask[: max(round(y - random.uniform(0.25, 0.8) * side), 0)] = 0
    if random.random() < 0.2:
        axes = np.round(side * random.uniform([0.08, 0.04], [0.13, 0.07])).astype(int).tolist()
        for eye in (x - 0.2 * side, x + 0.2 * side):
            cv2.ellipse(mask, (round(eye), round(y - 0.12 * side)), axes, 0, 0, 360, (0,), -1)
    if random.random() < 0.5:  # the paper's white core
        rim = cv2.morphologyEx(mask, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        item.image[rim > 0] = np.interp(random.uniform(0.2, 0.9), (0, 1), (item.brightness(), 255))
    return _placed(item, mask, wearer.image, np.array(boxes.center(wearer.face)), 0.05, random)[0]


def moved_into(room: Image, person: Shot, random: Random) -> Shot:
    """A live person before another background, so that a busy room is no sign of an attack."""
    mask = _silhouette(person, random.uniform(0.75, 0.95), True, random)
    soft = cv2.blur(mask, (round(person.side * 0.3) + 1,) * 2)
    return Shot(blended(person.image, _backdrop(room, person.size, random), soft), person.face)


def _displayed(picture: Shot, reflected: Image, least: float, random: Random) -> Shot:
    shown = media.on_phone if random.random() < PHONES else media.on_screen
    return _reproduced(picture, shown(picture.image, reflected, random), least, random)


def _printed(picture: Shot, room: Image, least: float, random: Random) -> Shot:
    if random.random() < 0.35:
        flawed = media.on_photo_paper(picture.image, _backdrop(room, picture.size, random), random)
    else:
        flawed = media.on_paper(picture.image, random)
    item = _reproduced(picture, flawed, least, random)
    return paper.bent(item, random) if random.random() < 0.3 else item


def _reproduced(picture: Shot, flawed: Image, least: float, random: Random) -> Shot:
    """With `least` to all of its flaws. Good reproductions teach that an edge is enough."""
    share = min(random.uniform(least, 1.3), 1)
    return Shot(cv2.addWeighted(flawed, share, picture.image, 1 - share, 0), picture.face)


def _backdrop(room: Image, size: Size, random: Random) -> Image:
    if random.random() < 0.2:  # a bare wall
        wall = random.uniform(60, 235) * np.exp(random.normal(0, 0.04, 3))
        corners = wall * np.exp(random.normal(0, 0.1, (2, 2, 1)))
        return cv2.resize(corners.clip(0, 255).astype(np.uint8), size)
    height, width = room.shape[:2]
    side = min(height, width) * random.uniform(0.5, 1)
    region = random.uniform(0, width - side), random.uniform(0, height - side), side, side
    return ops.crop(room, region, size, "bgr", taps=2)


def _bordered(shot: Shot, widths: list[float], color: list[float]) -> Shot:
    """`widths` are left, top, right and bottom, in face sides."""
    left, top, right, bottom = (round(width * shot.side) for width in widths)
    image = cv2.copyMakeBorder(
        shot.image, top, bottom, left, right, cv2.BORDER_CONSTANT, value=color
    )
    x, y, width, height = shot.face
    return Shot(image, (x + left, y + top, width, height))


def _device(picture: Shot, room: Image, random: Random) -> tuple[Shot, Image]:
    if random.random() < 0.5:  # a gallery's bars, with its icons and text
        bar, shade = random.uniform(0.15, 0.9), 240.0 if random.random() < 0.3 else 5.0
        upright = random.random() < 0.75
        picture = _bordered(picture, [0, bar, 0, bar] if upright else [bar, 0, bar, 0], [shade] * 3)
        for share in (0.06, 0.96):
            text = "".join(map(chr, random.integers(32, 127, random.integers(14))))
            origin = int(random.integers(picture.size[0] // 2)), int(share * picture.size[1])
            cv2.putText(picture.image, text, origin, 0, picture.side / 250, [255 - shade] * 3)
    lit = _displayed(picture, room, 0.1, random)
    bezel, chin = log_uniform(random, 0.03, 0.2), random.uniform(1, 3)
    shade = random.uniform(170, 240) if random.random() < 0.1 else random.uniform(3, 45)
    item = _bordered(lit, [bezel, bezel * chin] * 2, (shade + random.normal(0, 3, 3)).tolist())
    if random.random() < 0.5:  # a case or a metal rim
        item = _bordered(
            item, [random.uniform(0.01, 0.04)] * 4, random.uniform(20, 160, 3).tolist()
        )
    radius, (width, height) = max(1, round(item.side * random.uniform(0.02, 0.2))), item.size
    mask = np.zeros((height, width), np.uint8)
    inner = (radius, radius), (width - radius, height - radius)
    cv2.rectangle(mask, *inner, (255,), cv2.FILLED)
    cv2.rectangle(mask, *inner, (255,), 2 * radius)
    return item, mask


def _sheet(picture: Shot, room: Image, random: Random) -> tuple[Shot, Image]:
    if random.random() < 0.4:
        margins = log_uniform(random, 0.04, 0.5) * random.uniform(0.5, 1.5, 4)
        picture = _bordered(picture, margins.tolist(), [255.0] * 3)
    item = _printed(picture, room, 0.0, random)
    return item, np.full(item.image.shape[:2], 255, np.uint8)


def _silhouette(shot: Shot, radius: float, shoulders: bool, random: Random) -> Image:
    """A head of `radius` face sides, with the uneven edge of scissors."""
    (x, y), side = boxes.center(shot.face), shot.side
    angles = np.linspace(0, 2 * np.pi, 20, endpoint=False)
    radii = radius * side * (1 + random.normal(0, 0.025, 20))
    head = np.stack([x + radii * np.cos(angles), y - 0.1 * side + 1.3 * radii * np.sin(angles)], 1)
    mask = np.zeros(shot.image.shape[:2], np.uint8)
    cv2.fillPoly(mask, [head.astype(np.int32)], (255,))
    if shoulders:
        body = np.array([[-0.45, 0.4], [0.45, 0.4], [1.4, 1], [1.7, 3], [-1.7, 3], [-1.4, 1]])
        cv2.fillPoly(mask, [(body * side + (x, y)).astype(np.int32)], (255,))
    return mask


def _placed(
    item: Shot, mask: Image, stage: Image, middle: Floats, unsteadiness: float, random: Random
) -> tuple[Shot, Image]:
    """The stage with the item's face at `middle`, and the mask of what the item covers."""
    size = stage.shape[1::-1]
    angle = random.normal(0, unsteadiness)
    cos, sin = np.cos(angle), np.sin(angle)
    tilt_x, tilt_y = random.normal(0, 0.5, 2).clip(-1, 1) * unsteadiness / item.side
    pose = np.array([[cos, -sin, 0], [sin, cos, 0], [tilt_x, tilt_y, 1]])
    x, y = boxes.center(item.face)
    matrix = _shift(*middle) @ pose @ _shift(-x, -y)
    placed = cv2.warpPerspective(item.image, matrix, size)
    mask = cv2.warpPerspective(mask, matrix, size)
    if random.random() < 0.3:
        stage = blurred(stage, random.uniform(0.6, 2.5))
    if random.random() < 0.5:
        drop = cv2.warpAffine(
            cv2.resize(mask, (32, 32)), _shift(*random.normal(0, 1, 2))[:2], (32, 32)
        )
        stage = shaded(stage, 1 - drop[..., None] / 255 * random.uniform(0.2, 0.6))
    face = boxes.centered(middle[0], middle[1], *item.face[2:])
    return Shot(blended(placed, stage, mask), face), mask


def _shift(x: float, y: float) -> Image:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], float)


def _add_fingers(shot: Shot, mask: Image, random: Random) -> None:
    skin = np.array([0.58, 0.72, 1]) * random.uniform(60, 220) * np.exp(random.normal(0, 0.05, 3))
    width = max(2, round(shot.side * random.uniform(0.12, 0.32)))
    for outward in (-1, 1):
        top = random.uniform(0.3, 0.8) * shot.size[1]
        slope = random.normal(0.4, 0.4)
        for finger in range(random.integers(5)):
            y = round(top + finger * width * 1.1)
            covered = np.flatnonzero(mask[y : y + 1])
            if len(covered):
                tip = covered[0 if outward < 0 else -1] - outward * width * random.uniform(0, 0.5)
                ends = (
                    (round(tip), y),
                    (round(tip + outward * 3 * width), round(y + slope * 3 * width)),
                )
                for share, light in ((1, 0.65), (0.75, 0.85), (0.4, 1)):  # rounded by shading
                    thickness = max(1, round(width * share))
                    cv2.line(shot.image, *ends, (skin * light).tolist(), thickness, cv2.LINE_AA)
