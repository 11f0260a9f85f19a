"""YuNet, from the ONNX file of OpenCV's model zoo or of libfacedetection, without OpenCV."""

import os
from collections.abc import Iterable

import numpy as np

from fsad_edge import boxes, model_file, ops
from fsad_edge.finders.faces import Face, ThumbnailFinder
from fsad_edge.frame import Box, Frame
from fsad_edge.runtime import ModelError, Network

STRIDES = (8, 16, 32)
HEADS = [f"{head}_{stride}" for stride in STRIDES for head in ("cls", "obj", "bbox", "kps")]
THRESHOLD = 0.6


class YuNet(ThumbnailFinder):
    least_pixels = 16

    def __init__(self, path: str | os.PathLike[str], min_face: float, threads: int) -> None:
        super().__init__(min_face)
        self._network = Network(model_file.read(path), str(path), threads)
        shapes = list(self._network.inputs.values())
        if list(map(len, shapes)) != [4] or not set(HEADS) <= set(self._network.outputs):
            raise ModelError(
                f"expected a finder's folder, or a YuNet file from 2023 or later, got {path} with "
                f"the outputs {', '.join(self._network.outputs)}"
            )
        ((self._input, (_, _, *self._canvas)),) = self._network.inputs.items()

    def detect(self, frame: Frame, region: Box, size: tuple[int, int]) -> Iterable[Face]:
        rows, columns = (
            fixed if isinstance(fixed, int) else side + -side % STRIDES[-1]
            for fixed, side in zip(self._canvas, size[::-1], strict=True)
        )
        shrink = min(1, columns / size[0], rows / size[1])
        width, height = (max(1, int(side * shrink)) for side in size)
        canvas = np.zeros((1, 3, rows, columns), np.float32)
        canvas[0, :, :height, :width] = ops.crop_tensor(
            frame, region, (width, height), "bgr", taps=2
        )
        heads, faces = self._network.run_for(HEADS, {self._input: canvas}), []
        for level, stride in enumerate(STRIDES):
            classes, objects, shapes, points = (head[0] for head in heads[4 * level :][:4])
            scores, unit = np.sqrt((classes * objects).ravel().clip(0, 1)), stride / shrink
            for index in np.flatnonzero(scores > THRESHOLD).tolist():
                cell = np.array(divmod(index, columns // stride)[::-1])
                middle, sides = (cell + shapes[index, :2]) * unit, np.exp(shapes[index, 2:]) * unit
                marks = (cell + points[index].reshape(5, 2)) * unit
                box = boxes.centered(*middle.tolist(), *sides.tolist())
                faces.append(Face(box, tuple(map(tuple, marks.tolist())), float(scores[index])))
        return sorted(faces, key=lambda face: face.score, reverse=True)
