"""Data sets made from the sample pictures."""

import cv2
import numpy as np

from fsad_edge.files import write_atomically
from samples import SIMULATED_SCREEN, portrait


def tree(root, *names):
    """Files that differ, and are no pictures."""
    for name in names:
        write_atomically(root / name, name.encode())
    return root


def shot(live, seed):
    """A 256-pixel picture that no other seed gives."""
    random = np.random.default_rng(seed)
    image = (
        portrait()[:256, 96:352]
        if live
        else cv2.resize(cv2.imread(str(SIMULATED_SCREEN)), (256, 256))
    )
    return cv2.convertScaleAbs(
        np.roll(image, random.integers(-9, 9), 1), alpha=random.uniform(0.8, 1.1)
    )


def write_shot(path, live, seed):
    write_atomically(path, cv2.imencode(".jpg", shot(live, seed))[1].tobytes())


def people(root, count=5, shots=3, cameras=("door",)):
    """CAMERA/live/PERSON/N.jpg and CAMERA/attack/replay/PERSON/N.jpg."""
    for camera, person, index, live in np.ndindex(len(cameras), count, shots, 2):
        folder = root / cameras[camera] / ("live" if live else "attack/replay") / f"p{person}"
        write_shot(folder / f"{index}.jpg", live, [camera, person, index])
    return root
