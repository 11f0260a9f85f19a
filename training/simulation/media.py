"""How a picture looks once it is printed, or shown on a screen, and photographed again."""

import cv2
import numpy as np

from fsad_edge.training.arrays import Image, Random, log_uniform
from fsad_edge.training.simulation.paint import LEVELS, blurred, grainy, mapped, saturated, shaded


def on_screen(image: Image, reflected: Image, random: Random) -> Image:
    """Two tone curves in a row, a cold white, bloom, moire, and the room in the glass."""
    image = saturated(image, log_uniform(random, 0.6, 1.6), random.normal(0, 0.03, (3, 3)))
    cold = np.exp(np.array([0.16, 0.02, -0.07]) * random.uniform(-0.2, 1.6))
    white = cold * np.exp(random.normal(0, 0.055, 3)) * log_uniform(random, 0.9, 1.6)
    black = random.uniform(0, 0.2) * cold**2
    curves = LEVELS ** (log_uniform(random, 0.8, 1.9) * np.exp(random.normal(0, 0.05, 3))) * white
    image = mapped(image, black + (1 - black) * curves)
    if random.random() < 0.5:
        small = cv2.resize(image, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
        bloom = cv2.resize(blurred(small, random.uniform(1, 3)), image.shape[1::-1])
        share = random.uniform(0.1, 0.35)
        image = cv2.addWeighted(image, 1 - share / 2, bloom, share, 0)
    if random.random() < 0.45:
        image = _interference(image, log_uniform(random, 2.5, 14), random)
    if random.random() < 0.5:
        mirror = cv2.resize(reflected, image.shape[1::-1])
        image = cv2.addWeighted(image, 0.92, mirror, random.uniform(0.05, 0.3), 0)
    if random.random() < 0.3:
        image = _glare(image, random)
    return blurred(image, random.uniform(0.5, 1.6)) if random.random() < 0.7 else image


def on_phone(image: Image, reflected: Image, random: Random) -> Image:
    """Too fine for moire, with true blacks and any white, and brighter than the camera expects."""
    image = saturated(image, log_uniform(random, 0.7, 1.4), random.normal(0, 0.03, (3, 3)))
    light = LEVELS ** (random.uniform(1.3, 2.3) * np.exp(random.normal(0, 0.04, 3)))
    light = light * log_uniform(random, 1.8, 5) * np.exp(random.normal(0, 0.1, 3))
    black = random.uniform(0, 0.1) * np.exp(random.normal(0, 0.2, 3))
    image = mapped(image, black + (1 - black) * np.tanh(light))
    if random.random() < 0.3:
        mirror = cv2.resize(reflected, image.shape[1::-1])
        image = cv2.addWeighted(image, 0.95, mirror, random.uniform(0.03, 0.15), 0)
    return blurred(image, random.uniform(0.5, 1.4))


def on_paper(image: Image, random: Random) -> Image:
    """A narrow gamut, grey blacks, flattened highlights, ink grain, and a sheet's own shading."""
    chroma = random.uniform(0, 0.15) if random.random() < 0.1 else log_uniform(random, 0.45, 1.25)
    image = saturated(image, chroma, random.normal(0, 0.03, (3, 3)))
    steepness, pivot = random.uniform(2.5, 7), random.uniform(0.25, 0.55)
    curves = 1 / (1 + np.exp(steepness * (pivot + random.normal(0, 0.02, 3) - LEVELS)))
    curves = (curves - curves[0]) / (curves[-1] - curves[0])
    black = random.uniform(0.08, 0.3) * np.exp(random.normal(0, 0.12, 3))
    white = random.uniform(0.7, 1) * np.exp(random.normal(0, 0.035, 3))
    image = mapped(blurred(image, random.uniform(0.3, 1.3)), black + (white - black) * curves)
    if random.random() < 0.6:
        image = grainy(image, log_uniform(random, 2, 8), random.uniform(1, 2), random)
    if random.random() < 0.3:  # the bands of a print head
        bands = 1 + random.normal(
            0, random.uniform(0.01, 0.04), (int(random.integers(20, 90)), 1, 1)
        )
        image = shaded(image, bands if random.random() < 0.5 else bands.transpose(1, 0, 2))
    if random.random() < 0.7:  # bends and folds
        image = shaded(image, np.exp(random.normal(0, 0.11, (*random.integers(1, 5, 2), 1))))
    return _glare(image, random) if random.random() < 0.4 else image


def on_photo_paper(image: Image, reflected: Image, random: Random) -> Image:
    """Sharp and rich, but with blocked shadows, no white above the paper's, and a gloss."""
    image = saturated(image, log_uniform(random, 0.75, 1.4), random.normal(0, 0.03, (3, 3)))
    shadows, highlights = random.uniform(0.05, 0.25), random.uniform(1.1, 2)
    curves = ((LEVELS - shadows + random.normal(0, 0.015, 3)) / (1 - shadows)).clip(0, 1)
    black = random.uniform(0.03, 0.14) * np.exp(random.normal(0, 0.15, 3))
    white = random.uniform(0.5, 0.9) * np.exp(random.normal(0, 0.05, 3))
    image = mapped(image, black + (white - black) * (1 - (1 - curves) ** highlights))
    if random.random() < 0.7:
        mirror = cv2.resize(reflected, (int(random.integers(3, 24)),) * 2)
        mirror = cv2.resize(mirror, image.shape[1::-1], interpolation=cv2.INTER_CUBIC)
        image = cv2.addWeighted(image, 1, mirror, random.uniform(0.03, 0.22), 0)
    return _glare(image, random) if random.random() < 0.4 else image


def _interference(image: Image, period: float, random: Random) -> Image:
    """Curved stripes, shifted between the channels as a pixel grid's are."""
    height, width = image.shape[:2]
    y, x = np.arange(height, dtype="f")[:, None], np.arange(width, dtype="f")
    angle = random.uniform(0, np.pi) if random.random() < 0.5 else random.integers(2) * np.pi / 2
    bend_x, bend_y = random.normal(0, 0.0007, 2).tolist()
    along_x = (x * float(np.cos(angle)) + bend_x * x * x) * (256 / period)
    along_y = (y * float(np.sin(angle)) + bend_y * y * y) * (256 / period)
    phase = along_x.astype(int).astype(np.uint8) + along_y.astype(int).astype(np.uint8)
    wave = np.sin(2 * np.pi * (LEVELS + np.arange(3) * random.uniform(0, 0.33)))
    gains = mapped(cv2.merge([phase] * 3), 0.5 + wave * log_uniform(random, 0.008, 0.05))
    return cv2.multiply(image, gains, scale=1 / 128)


def _glare(image: Image, random: Random) -> Image:
    y, x = np.mgrid[0:1:24j, 0:1:24j] - random.random((2, 1, 1))
    along, across = random.normal(0, 3, 2), random.normal(0, 6, 2)
    spot = np.exp(-((along[0] * x + along[1] * y) ** 2) - (across[0] * x + across[1] * y) ** 2)
    light = spot[..., None] * random.uniform(0.85, 1, 3) * random.uniform(25, 130)
    return cv2.add(image, cv2.resize(light.astype(np.uint8), image.shape[1::-1]))
