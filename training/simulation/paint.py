"""Small picture operations that the simulators share."""

from functools import cache

import cv2
import numpy as np

from fsad_edge.training.arrays import Floats, Image, Random

LEVELS = np.linspace(0, 1, 256)[:, None]
Size = tuple[int, int]


def mapped(image: Image, curves: Floats) -> Image:
    """`curves` is shaped (256, 3) and runs from 0 to 1."""
    return cv2.LUT(image, (curves.clip(0, 1) * 255 + 0.5).astype(np.uint8)[None])


def saturated(image: Image, amount: float, mixing: Floats | float = 0) -> Image:
    to_gray = np.tile([0.114, 0.587, 0.299], (3, 1))
    return cv2.transform(image, amount * np.eye(3) + (1 - amount) * to_gray + mixing)


def blurred(image: Image, sigma: float) -> Image:
    return cv2.GaussianBlur(image, (0, 0), sigma)


def blended(top: Image, bottom: Image, mask: Image) -> Image:
    """`mask` is 8-bit, and 255 where `top` shows."""
    alpha = mask.astype(np.float32)
    return cv2.blendLinear(top, bottom, alpha, 255 - alpha)


def shaded(image: Image, gains: Floats) -> Image:
    """Multiplied by a coarse grid of gains from 0 to 2, stretched over the picture."""
    grid = (gains * np.ones(3) * 128).clip(0, 255).astype(np.uint8)
    return cv2.multiply(image, cv2.resize(grid, image.shape[1::-1]), scale=1 / 128)


def grainy(image: Image, sigma: float, grain: float, random: Random) -> Image:
    """With noise of `sigma` levels, in specks `grain` pixels wide."""
    height, width = image.shape[:2]
    bank = _noise(colored=random.random() < 0.5)
    left, top = random.integers(64, size=2)
    patch = bank[top : top + int(height / grain) + 1, left : left + int(width / grain) + 1]
    return cv2.addWeighted(image, 1, cv2.resize(patch, (width, height)), sigma / 32, -4 * sigma)


@cache
def _noise(colored: bool) -> Image:
    """Drawing fresh noise would cost more than all the rest of a simulation."""
    draws = np.random.default_rng(0).normal(128, 32, (768, 768, 3 if colored else 1))
    return (draws * np.ones(3)).round().clip(0, 255).astype(np.uint8)
