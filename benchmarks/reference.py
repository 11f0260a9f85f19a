"""The reference pipeline: YuNet, then Silent-Face's MiniFASNet pair, tuned for its best case.

One thread, sessions made once, and each network on the quicker of ONNX Runtime and OpenVINO.
"""

import sys
import timeit
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from fsad_edge import Frame, boxes
from fsad_edge.frame import Box
from fsad_edge.views import View

sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]  # keeps OpenVINO offline

import onnxruntime  # noqa: E402  # after fsad_edge, which turns its telemetry off
import openvino  # noqa: E402

Array = NDArray[Any]
JUDGES = {"minifasnet_v2.onnx": View("near", 2.7, 80), "minifasnet_v1se.onnx": View("far", 4, 80)}


@cache
def _quickest(path: Path, shape: tuple[int, ...]) -> Callable[[Array], Any]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    session = onnxruntime.InferenceSession(path, options)
    feed = session.get_inputs()[0].name
    graph = openvino.Core().read_model(path)
    graph.reshape(shape)
    settings = {"INFERENCE_NUM_THREADS": 1, "INFERENCE_PRECISION_HINT": "f32"}
    compiled = openvino.compile_model(graph, "CPU", settings).create_infer_request()

    def on_onnxruntime(tensor: Array) -> Any:
        return session.run(None, {feed: tensor})

    def on_openvino(tensor: Array) -> Any:
        return compiled.infer([tensor]).to_tuple()

    def best_time(runner: Callable[[Array], Any]) -> float:
        return min(timeit.repeat(lambda: runner(np.ones(shape, np.float32)), number=1, repeat=15))

    return min(on_onnxruntime, on_openvino, key=best_time)


class Reference:
    def __init__(self, folder: Path, finder_side: int) -> None:
        self.folder, self.finder_side = folder, finder_side

    def _run(self, name: str, bgr: Array) -> Any:
        tensor = bgr.transpose(2, 0, 1)[None].astype(np.float32, order="C")
        return _quickest(self.folder / name, tensor.shape)(tensor)

    def find(self, bgr: Array) -> Box | None:
        """A square on the surest of the largest faces."""
        shrink = self.finder_side / max(bgr.shape)
        thumbnail = cv2.resize(bgr, None, fx=shrink, fy=shrink)
        rows, columns = thumbnail.shape[:2]
        canvas = np.zeros((rows + -rows % 32, columns + -columns % 32, 3), np.uint8)
        canvas[:rows, :columns] = thumbnail
        heads = self._run("yunet_s.onnx", canvas)
        found = []
        for stride, kind, objectness, shapes in zip(
            (8, 16, 32), heads, heads[3:], heads[6:], strict=False
        ):
            sureness = (kind * objectness).ravel()
            for index in np.flatnonzero(sureness > 0.6**2).tolist():
                y, x = divmod(index, canvas.shape[1] // stride)
                shape, unit = shapes[0, index].tolist(), stride / shrink
                side = unit * np.e ** ((shape[2] + shape[3]) / 2)
                box = boxes.centered(unit * (x + shape[0]), unit * (y + shape[1]), side, side)
                found.append((sureness[index], box))
        widest = max((box[2] for _, box in found), default=0)
        return max((item for item in found if item[1][2] > 0.85 * widest), default=(0, None))[1]

    def is_live(self, bgr: Array) -> bool:
        if (face := self.find(bgr)) is None:
            return False
        frame, votes = Frame(bgr), 0.0
        for name, view in JUDGES.items():
            x, y, side, _ = map(int, view.region(frame, face))
            patch = cv2.resize(bgr[y : y + side, x : x + side], (view.size, view.size))
            weights = np.exp(self._run(name, patch)[0][0])
            votes += weights[1] / weights.sum()
        return bool(votes >= len(JUDGES) / 2)
