"""Model files with any description or with damaged bytes: each loads, or raises ModelError."""

import json
import sys
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import atheris
import numpy as np
import onnx

with atheris.instrument_imports(include=["fsad_edge"]):
    from fsad_edge import Frame, ModelError, model_file
    from fsad_edge.export.graphs import Graph
    from fsad_edge.export.onnx_file import model_bytes
    from fsad_edge.liveness import LivenessModel
    from fsad_edge.views import Lbp, View

FILE = Path("candidate.onnx")
VIEW = View("face", 1.0, 8, "rgb", 2, Lbp())
DESCRIPTION = model_file.Description("liveness", "mean", 0.5, (VIEW,))
ODD: list[Any] = [
    None,
    True,
    "",
    "face",
    "\ud800",
    [],
    [[]],
    {},
    [1, 1],
    [2**31, 2],
    -1,
    0,
    33,
    2**63,
    10**400,
]
NUMBERS = [1e-320, 0.5, 1e308, float("nan"), float("inf"), 24, 64]
FRAME = Frame(np.random.default_rng(0).integers(0, 256, (40, 60, 3), np.uint8))


def mean_graph() -> onnx.ModelProto:
    graph = Graph()
    mean = graph.add("ReduceMean", graph.input("face", ["batch", "a", "b", "c"]), keepdims=0)
    return graph.model(graph.add("Mul", mean, 1 / 255), [])


WHOLE = model_bytes(mean_graph(), DESCRIPTION)


def described(draws: Any) -> bytes:
    fields = json.loads(json.dumps({"format": 1, **asdict(DESCRIPTION)}))
    tables = [fields, fields["views"][0], fields["views"][0]["lbp"]]
    for _ in range(draws.ConsumeIntInRange(1, 3)):
        table = draws.PickValueInList(tables)
        key = draws.PickValueInList([*table, "other"])
        table[key] = draws.PickValueInList([*ODD, *NUMBERS, draws.ConsumeUnicode(4)])
    model = onnx.load_from_string(WHOLE)
    model.metadata_props[0].value = json.dumps(fields)
    data: bytes = model.SerializeToString()
    return data


def damaged(draws: Any) -> bytes:
    data = bytearray(WHOLE)
    for _ in range(draws.ConsumeIntInRange(1, 4)):
        start = draws.ConsumeIntInRange(0, len(data) - 1)
        length = draws.ConsumeIntInRange(0, 3)
        data[start : start + length] = draws.ConsumeBytes(draws.PickValueInList([length, 1, 9]))
    return bytes(data)


def one_input(data: bytes) -> None:
    draws = atheris.FuzzedDataProvider(data)
    FILE.write_bytes(
        model_file.with_checksum((described if draws.ConsumeBool() else damaged)(draws))
    )
    with suppress(ModelError):
        assert 0 <= LivenessModel(FILE).score(FRAME, (10, 5, 30, 32)) <= 1


if __name__ == "__main__":
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
