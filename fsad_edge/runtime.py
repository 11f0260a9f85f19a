"""Running ONNX graphs on ONNX Runtime."""

import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

# ONNX Runtime reads this while it loads; its API call for the same comes too late.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

onnxruntime.disable_telemetry_events()  # for an app that imported the runtime before this package

DEVICES = ("cpu", "openvino")
VERSION: str = onnxruntime.__version__

Tensor = NDArray[np.float32]


class ModelError(ValueError):
    """A model file is damaged, too new, or not what it says it is."""


class Network:
    """One graph with one output. Any number of threads may run it at once."""

    def __init__(self, graph: bytes, name: str, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4  # failures are raised, so they need no log line
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self.name = name
        try:
            self._session = onnxruntime.InferenceSession(
                graph, options, providers=["CPUExecutionProvider"], enable_fallback=False
            )
            self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map
        except Exception as error:  # the runtime's errors share no narrower base
            raise ModelError(
                f"expected an ONNX model in {name}, got {len(graph)} bytes that do not load "
                f"as one: {error}"
            ) from error
        self.inputs: dict[str, list[Any]] = {i.name: i.shape for i in self._session.get_inputs()}
        self._outputs = [output.name for output in self._session.get_outputs()[:1]]

    def run(self, inputs: dict[str, Tensor]) -> Tensor:
        try:
            return self._infer(inputs)
        except Exception as error:
            raise ModelError(f"{self.name} failed to run: {error}") from error

    def _infer(self, inputs: dict[str, Tensor]) -> Tensor:
        output: Tensor = self._session.run(self._outputs, inputs)[0]
        return output
