"""Running ONNX graphs on ONNX Runtime's CPU provider, the back end that all others extend."""

import os
from contextlib import suppress
from functools import cache
from typing import Any
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from fsad_edge.graph_check import Refused, check_graph

# ONNX Runtime reads this while it loads; its API call for the same comes too late.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

onnxruntime.disable_telemetry_events()  # for an app that imported the runtime before this package

VERSION: str = onnxruntime.__version__
MAX_BATCH = 16
MAX_WORKING_BYTES = 2**32  # for all graphs of a process together
SETTINGS = {
    "session.intra_op.allow_spinning": "0",
    "session.load_model_format": "ONNX",  # its other format would get past `check_graph`
    "session.use_env_allocators": "1",
    "session.x64quantprecision": "1",  # without VNNI, 8-bit products would saturate
}

Tensor = NDArray[np.float32]


class ModelError(ValueError):
    """A model file is damaged, too new, or not what it says it is."""


class DeviceError(RuntimeError):
    """The device that was asked for cannot be used here. The message has the cause and the fix."""


class Network:
    """One graph. Any number of threads may run it at once."""

    def __init__(self, graph: bytes, name: str, threads: int = 1) -> None:
        self.name = name
        try:
            self._session = open_session(graph, threads, "CPUExecutionProvider")
            self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map
            self.inputs: dict[str, list[Any]] = {
                entry.name: entry.shape for entry in self._session.get_inputs()
            }
            self.outputs: list[str] = [entry.name for entry in self._session.get_outputs()]
        except Refused as error:
            raise ModelError(f"expected a plain graph in {name}, got one with {error}") from None
        except Exception as error:  # the runtime's errors share no narrower base
            raise ModelError(
                f"expected an ONNX model in {name}, got {len(graph)} bytes that do not load "
                f"as one: {error}"
            ) from error
        self.takes_batches = all(shape[:1] != [1] for shape in self.inputs.values())

    def run(self, inputs: dict[str, Tensor]) -> Tensor:
        """The first output."""
        return self.run_for(self.outputs[:1], inputs)[0]

    def run_for(self, outputs: list[str], inputs: dict[str, Tensor]) -> list[Tensor]:
        try:
            return self._infer(outputs, inputs)
        except DeviceError:
            raise
        except Exception as error:
            raise ModelError(f"{self.name} failed to run: {error}") from error

    def run_rows(self, inputs: dict[str, Tensor]) -> Tensor:
        """One flat row for each of a batch of any size, whatever sizes the graph takes."""
        count, step = len(next(iter(inputs.values()))), MAX_BATCH if self.takes_batches else 1
        parts = [
            self.run({name: batch[start : start + step] for name, batch in inputs.items()}).ravel()
            for start in range(0, count, step)
        ]
        return np.concatenate(parts).reshape(count, -1)

    def _infer(self, outputs: list[str], inputs: dict[str, Tensor]) -> list[Tensor]:
        tensors: list[Tensor] = self._session.run(outputs, inputs)
        return tensors


def open_session(graph: bytes, threads: int, provider: object) -> Any:
    # Folding allocates outside the limit. Without it, ONNX Runtime 1.23 quantises biases wrongly.
    unsafe = set() if check_graph(graph) else {"ConstantFolding", "WeightBiasQuantization"}
    _limit_memory()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4  # failures are raised, so they need no log line
    for setting in SETTINGS.items():
        options.add_session_config_entry(*setting)
    session = onnxruntime.InferenceSession(
        graph,
        options,
        providers=[provider],
        enable_fallback=False,
        disabled_optimizers=unsafe,
    )
    if threads > 1:
        _threaded.add(session)
    return session


def _keep_threaded_sessions() -> None:
    """A forked child has none of a session's threads. It runs without them, but would crash on
    joining them, so there it is never destroyed."""
    import ctypes

    for session in _threaded:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(session))


_threaded: WeakSet[Any] = WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_keep_threaded_sessions)


@cache
def _limit_memory() -> None:
    """A graph of a few bytes can ask for any amount."""
    place = onnxruntime.OrtMemoryInfo(
        "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    )
    with suppress(RuntimeError):  # the app has registered an allocator of its own
        onnxruntime.create_and_register_allocator(
            place, onnxruntime.OrtArenaCfg({"max_mem": MAX_WORKING_BYTES})
        )


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
