"""Hand a recogniser only a face that is live, and only the best picture of it."""

import cv2
import numpy as np
from numpy.typing import NDArray

from fsad_edge import Detector


def recognize(face: NDArray[np.uint8]) -> None:
    """Your recogniser goes here."""
    print(f"a live face of {face.shape[1]}x{face.shape[0]} pixels")


camera, stream = cv2.VideoCapture(0), Detector().stream()
while (frame := camera.read()[1]) is not None:
    stream.check(frame)
    if stream.best and stream.best.result.box:
        # Only this box was judged: the recogniser must not look for a face of its own.
        x, y, width, height = stream.best.result.box
        recognize(stream.best.image[y : y + height, x : x + width])
        stream.reset()
