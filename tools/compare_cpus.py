"""Whether another CPU gives this one's results.

`record` saves inputs and results in the current folder. `NAME INSTRUCTION_SET` compares with them.
"""

import hashlib
import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from fsad_edge import Detector, Frame, ops
from fsad_edge.bench.frames import FORMATS, in_format
from fsad_edge.inputs import as_frame
from fsad_edge.liveness import DEFAULT_MODEL, LivenessModel

EXAMPLES = Path(__file__).parent.parent / "examples"
PICTURES, RESULTS, INT8 = Path("pictures.npz"), Path("results.json"), Path("int8.onnx")
COLORS = "rgb", "bgr", "gray", "ycrcb", "hsv", "yuv", "luv"
# In INT8, one activation that rounds the other way moves the score by a visible step.
TOLERANCES = {"fp32": 1e-3, "int8": 0.02}


def kernel_outputs(pictures: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, rotation in product(FORMATS, (0, 90, 180, 270)):
        frame = Frame(pictures[name], name, rotation=rotation)
        yield f"quality {name} {rotation}", np.array(ops.quality(frame)).round(9)
        for color in COLORS:
            label = f"{name} {rotation} {color}"
            yield f"convert {label}", ops.convert(frame, color)
            yield f"shrink {label}", ops.crop(frame, (-3.3, 2.5, 70, 51), (19, 23), color)
            yield f"tensor {label}", ops.crop_tensor(frame, (9, 7, 30, 30), (41, 37), color, taps=2)
    for method, (points, radius) in product(
        ("default", "ror", "uniform", "nri_uniform"), ((8, 1), (12, 2.5))
    ):
        yield f"lbp {method} {points}", ops.lbp(pictures["bgr"], points, radius, method)
        yield (
            f"histogram {method} {points}",
            ops.lbp_histogram(pictures["bgr"], points, radius, method, (2, 3)),
        )
    yield "denoise", ops.denoise(pictures["bgr"][:24, :24], 40)


def results() -> dict[str, Any]:
    pictures = dict(np.load(PICTURES))
    scenes = [pictures[name] for name in sorted(pictures) if name.startswith("scene")]
    return {
        "kernels": {
            n: hashlib.sha256(out.tobytes()).hexdigest() for n, out in kernel_outputs(pictures)
        },
        "fp32": [result.to_dict() for result in Detector().check_batch(scenes)],
        "int8": [result.to_dict() for result in Detector(INT8).check_batch(scenes)],
    }


def record() -> None:
    import onnx

    from fsad_edge.export.onnx_file import write_model
    from fsad_edge.export.precision import converted

    samples = [ops.convert(as_frame(path), "bgr") for path in sorted(EXAMPLES.glob("*.jpg"))]
    scenes = [view for picture in samples for view in (picture, picture[:, ::-1], picture // 2)]
    noise = np.random.default_rng(0).integers(0, 256, (62, 102, 3), np.uint8)
    formats = {name: in_format(noise, name) for name in FORMATS}
    np.savez(PICTURES, **formats, **{f"scene{i}": scene for i, scene in enumerate(scenes)})  # type: ignore[arg-type]
    model, found = LivenessModel(DEFAULT_MODEL), Detector().check_batch(scenes)
    faces = [model.views(Frame(s), r.box) for s, r in zip(scenes, found, strict=True) if r.box]
    graph = converted(onnx.load(DEFAULT_MODEL), "int8", faces)
    write_model(graph, replace(model.description, precision="int8"), INT8)
    RESULTS.write_text(json.dumps(results()))


def compare(cpu: str, instruction_set: str) -> None:
    expected, got = json.loads(RESULTS.read_text()), results()
    faults = [
        name for name, digest in expected["kernels"].items() if got["kernels"][name] != digest
    ]
    if ops.instruction_set() != instruction_set:
        faults.append(f"it chose {ops.instruction_set()}")
    gaps = []
    for precision, tolerance in TOLERANCES.items():
        pairs = list(zip(expected[precision], got[precision], strict=True))
        gap = max(abs(one["live_score"] - other["live_score"]) for one, other in pairs)
        gaps.append(f"{precision} scores within {gap:.0e}")
        if gap > tolerance or any(one["verdict"] != other["verdict"] for one, other in pairs):
            faults.append(f"{precision}: {pairs}")
    if faults:
        sys.exit(f"{cpu} differs: {faults}")
    print(
        f"{cpu}, {instruction_set}: {len(got['kernels'])} equal kernel outputs, {', '.join(gaps)}"
    )


if __name__ == "__main__":
    record() if sys.argv[1] == "record" else compare(*sys.argv[1:])
