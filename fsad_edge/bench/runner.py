"""Timing every combination of some settings."""

import json
import os
import platform
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from fsad_edge import __version__, ops, runtime
from fsad_edge.bench.frames import in_format, resized
from fsad_edge.finders import open_finder
from fsad_edge.frame import Frame
from fsad_edge.liveness import LivenessModel

SAMPLE = Path(__file__).with_name("sample.jpg")

Row = dict[str, Any]


@dataclass(frozen=True)
class Grid:
    models: Sequence[Path]
    precisions: Sequence[str | None]  # None leaves a model as it is
    devices: Sequence[str]
    threads: Sequence[int]
    callers: Sequence[int]
    sizes: Sequence[tuple[int, int]]
    formats: Sequence[str]
    finder: str | None
    seconds: float


def rows(grid: Grid, picture: Frame, scratch: Path) -> Iterator[Row]:
    """A combination that cannot run gives a row with an `error`."""
    for model, precision in product(grid.models, grid.precisions):
        loaded = LivenessModel(model)
        named = {"model": model.stem, "precision": precision or loaded.description.precision}
        try:
            file = _at_precision(model, loaded, named["precision"], picture, scratch)
        except ValueError as error:
            yield {**named, "error": str(error)}
            continue
        for device, threads, callers, size, pixels in product(
            grid.devices, grid.threads, grid.callers, grid.sizes, grid.formats
        ):
            np.save(frame := scratch / "frame.npy", in_format(resized(picture, size), pixels))
            settings = {"device": device, "threads": threads, "callers": callers, "format": pixels}
            job = {"file": str(file), "frame": str(frame), "finder": grid.finder, **settings}
            measured = _probe({**job, "seconds": grid.seconds, "launched": time.time()})
            yield {**named, **settings, "size": "{}x{}".format(*size), **measured}


def machine() -> dict[str, Any]:
    names = []
    with suppress(OSError):
        names += re.findall(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.M)[:1]
        names.append(Path("/proc/device-tree/model").read_text().strip("\0"))  # a board's
    return {
        "processor": ", ".join(names) or platform.processor() or platform.machine(),
        "cores": os.cpu_count(),
        "instruction_set": ops.instruction_set(),
        "platform": platform.platform(),
        "python": platform.python_version(),
        "onnxruntime": runtime.VERSION,
        "fsad_edge": __version__,
    }


def _at_precision(
    file: Path, model: LivenessModel, precision: str, picture: Frame, scratch: Path
) -> Path:
    """For timing only: one face calibrates it, and nothing checks it."""
    if precision == model.description.precision:
        return file
    if model.description.precision != "fp32":
        raise ValueError(f"expected an fp32 model, and {file} is {model.description.precision}")
    import onnx

    from fsad_edge.export.onnx_file import write_model
    from fsad_edge.export.precision import converted

    boxes = [face.box for face in open_finder().find(picture)] or [
        (0, 0, picture.width, picture.height)
    ]
    faces = [model.views(picture, boxes[0])]
    graph = converted(onnx.load_from_string(file.read_bytes()), precision, faces)
    write_model(
        graph, replace(model.description, precision=precision), out := scratch / "model.onnx"
    )
    return out


def _probe(job: Row) -> Row:
    command = [sys.executable, "-m", "fsad_edge.bench.probe", json.dumps(job)]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        return {"error": f"ended with status {done.returncode}: {done.stderr.strip()[-500:]}"}
    measured: Row = json.loads(done.stdout.splitlines()[-1])
    return measured
