"""What a camera does to any scene. Applied to both classes, so that it never gives the label."""

import cv2
import numpy as np

from fsad_edge.training.arrays import Image, Random, log_uniform
from fsad_edge.training.simulation.paint import LEVELS, blurred, grainy, mapped, saturated, shaded
from fsad_edge.training.simulation.shot import Shot

# Most cameras meter so as to keep the face's highlights. A screen has often lost them already.
METERED, HIGHLIGHTS = 0.85, 0.97


def relight(image: Image, random: Random) -> Image:
    """Light from nearly dark to washed out, and sometimes no colour: a face is still a face."""
    if random.random() < 0.25:
        return image
    if random.random() < 0.4:
        image = saturated(image, 0 if random.random() < 0.25 else random.uniform(0.3, 1.6))
    if random.random() < 0.2:
        image = blurred(image, random.uniform(0.7, 2.5))
    gain = (
        log_uniform(random, 0.15, 0.6) if random.random() < 0.2 else log_uniform(random, 0.6, 1.7)
    )
    haze = random.uniform(0, 0.4) if random.random() < 0.25 else 0
    curves = LEVELS ** log_uniform(random, 0.6, 1.8) * gain * np.exp(random.normal(0, 0.1, 3))
    return mapped(image, haze + (1 - haze) * curves)


def photograph(shot: Shot, random: Random) -> Shot:
    """The shot as another camera might have taken it: exposure, colour, lens, sensor, codec."""
    if random.random() < 0.15:
        return shot
    image = shot.image
    if random.random() < 0.25:
        image = shaded(image, np.exp(random.normal(0, 0.2, (2, 2, 1))))
    if random.random() < 0.85:
        image = _exposed(image, shot, random)
    if random.random() < 0.5:
        image = saturated(image, log_uniform(random, 0.6, 1.35), random.normal(0, 0.012, (3, 3)))
    if random.random() < 0.3:
        image = blurred(image, random.uniform(0.4, 0.5 + shot.side / 110))
    if random.random() < 0.4:
        image = grainy(image, log_uniform(random, 1.5, 9), random.uniform(1, 2), random)
    if random.random() < 0.2:
        amount = random.uniform(0.4, 1.5)
        image = cv2.addWeighted(image, 1 + amount, blurred(image, 1.2), -amount, 0)
    if random.random() < 0.35:
        jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(35, 95))])
        image = np.asarray(cv2.imdecode(jpeg[1], cv2.IMREAD_COLOR))
    return Shot(image, shot.face)


def _exposed(image: Image, shot: Shot, random: Random) -> Image:
    gamma, brightness = np.exp(random.normal(0, 0.14)), shot.brightness() / 255
    if random.random() < 0.6:
        # Screens glow, so brightness alone would nearly give the label: draw it anew.
        gain = min(random.triangular(0.06, 0.35, 0.95) / brightness**gamma, 2.2)
    else:
        gain = np.exp(random.normal(0, 0.15))
    if random.random() < METERED:
        gain = min(gain, HIGHLIGHTS / shot.highlights() ** gamma)
    flare = random.uniform(0, 0.2) if random.random() < 0.2 else 0
    curves = LEVELS**gamma * gain * np.exp(random.normal(0, 0.05, 3))
    return mapped(image, flare + (1 - flare) * curves)
