"""A shot: the part of a picture around one face."""

from dataclasses import dataclass

import cv2
import numpy as np

from fsad_edge import boxes, ops
from fsad_edge.frame import Box
from fsad_edge.training.arrays import Floats, Image, Random


@dataclass(frozen=True)
class Shot:
    image: Image
    face: Box

    @property
    def side(self) -> float:
        return boxes.side(self.face)

    @property
    def size(self) -> tuple[int, int]:
        return self.image.shape[1], self.image.shape[0]

    def framed(self, reach: Floats, side: float) -> "Shot":
        """Cut to `reach` (left, top, right, bottom, in face sides) with the face `side` pixels."""
        middle = np.array(boxes.center(self.face))
        corner = np.maximum(middle - reach[:2] * self.side, 0)
        extent = np.minimum(middle + reach[2:] * self.side, self.size) - corner
        scale = side / self.side
        width, height = np.maximum(extent * scale, 8).round().astype(int).tolist()
        image = ops.crop(self.image, (*corner.tolist(), *extent.tolist()), (width, height), "bgr")
        x, y = ((self.face[:2] - corner) * scale).tolist()
        return Shot(image, (x, y, self.face[2] * scale, self.face[3] * scale))

    def varied(self, random: Random) -> "Shot":
        """Mirrored half the time, and sometimes tilted."""
        image, (x, y, width, height) = self.image, self.face
        if random.random() < 0.3:
            tilt = cv2.getRotationMatrix2D(boxes.center(self.face), random.normal(0, 9), 1)
            image = cv2.warpAffine(image, tilt, self.size, borderMode=cv2.BORDER_REPLICATE)
        if random.random() < 0.5:
            image, x = cv2.flip(image, 1), self.size[0] - x - width
        return Shot(image, (x, y, width, height))

    def brightness(self) -> float:
        return max(ops.quality(self.image, self.face).brightness, 4.0)

    def highlights(self) -> float:
        """The level, from 0 to 1, that the brightest tenth of the face reaches in some channel."""
        middle = boxes.centered(*boxes.center(self.face), 0.7 * self.side, 0.7 * self.side)
        levels = ops.crop(self.image, middle, (12, 12), "bgr").max(2)
        return max(float(np.sort(levels, None)[-levels.size // 10]), 4.0) / 255
