"""A graph on the GPU, with any classical classifier at its end left on the CPU."""

import json
import threading
import weakref
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from fsad_edge import model_file
from fsad_edge.backends.tensorrt import engines
from fsad_edge.backends.tensorrt.gpu import Buffer, Gpu, Recording, open_gpu
from fsad_edge.runtime import DeviceError, ModelError, Network, Tensor


class TensorRtNetwork(Network):
    """Gives only the graph's first output."""

    def __init__(self, graph: bytes, name: str, threads: int = 1) -> None:
        trt, self._gpu = engines.library(), open_gpu()
        super().__init__(graph, name)
        del self._session
        self._shapes = engines.batch_shapes(self.inputs, name)
        precision = json.loads(self.metadata[model_file.DESCRIPTION_KEY]).get("precision", "fp32")
        try:
            backbone, classifier = split(graph)
            with self._gpu.current():
                engine, self.engine_file = engines.cached_engine(
                    backbone, name, self._shapes, precision, self._gpu.name
                )
                self._runtime = trt.Runtime(engines.logger(trt))  # it must outlive the engine
                self._engine = self._runtime.deserialize_cuda_engine(engine)
        except ImportError as error:
            raise DeviceError(
                f'device="tensorrt" needs its extra ({error}): pip install onnx filelock'
            ) from error
        if self._engine is None:
            raise DeviceError(f"TensorRT cannot load {self.engine_file}: delete it to build anew")
        self._classifier = classifier and Network(classifier, name, threads)
        # One lane for each thread that is checking at the moment. Servers start and end threads
        # all the time, so a lane outlives its thread.
        self._idle: list[_Lane] = []
        self._lock = threading.Lock()
        # Not at the interpreter's exit, when a daemon thread may still be using one.
        weakref.finalize(self, _free, self._gpu, self._idle).atexit = False

    def _infer(self, outputs: list[str], inputs: dict[str, Tensor]) -> list[Tensor]:
        with self._gpu.current():
            with self._lock:  # an engine's own calls are not thread-safe either
                lane = (
                    self._idle.pop()
                    if self._idle
                    else _Lane(self._gpu, self._runtime, self._engine, self._shapes)
                )
            try:
                output = lane.run(inputs)
            finally:
                self._idle.append(lane)
        if self._classifier:
            output = self._classifier.run({model_file.FEATURES: output})
        return [output]


def split(graph: bytes) -> tuple[bytes, bytes | None]:
    """The part for the GPU, with one output, and the classical classifier if there is one."""
    import onnx

    model = onnx.load_from_string(graph)
    inputs, score = [entry.name for entry in model.graph.input], model.graph.output[0].name
    if not any(model_file.FEATURES in node.output for node in model.graph.node):
        del model.graph.output[1:]
        return model.SerializeToString(), None
    parts = onnx.utils.Extractor(onnx.shape_inference.infer_shapes(model))
    return (
        parts.extract_model(inputs, [model_file.FEATURES]).SerializeToString(),
        parts.extract_model([model_file.FEATURES], [score]).SerializeToString(),
    )


def _free(gpu: Gpu, lanes: list["_Lane"]) -> None:
    with gpu.current():
        while lanes:
            lanes.pop().free()


class _Lane:
    """A context, a stream, and buffers that hold the largest batch."""

    def __init__(self, gpu: Gpu, runtime: Any, engine: Any, shapes: engines.Shapes) -> None:
        self._owners = runtime, engine
        self._context = engine.create_execution_context()
        if self._context is None:
            raise DeviceError("TensorRT cannot make a context: the GPU may be out of memory")
        names = [engine.get_tensor_name(index) for index in range(engine.num_io_tensors)]
        (output,) = (name for name in names if name not in shapes)
        if any(engine.get_tensor_dtype(name) != engines.library().float32 for name in names):
            raise ModelError("expected a graph with float32 inputs and output for TensorRT")
        self._recording: Recording | None = None
        with ExitStack() as resources:

            def bound(name: str, shape: Sequence[int]) -> Buffer:
                resources.callback((buffer := gpu.buffer(shape)).free)
                _expect(self._context.set_tensor_address(name, buffer.address), f"bind {name}")
                return buffer

            self._inputs = {name: bound(name, shapes[name][1]) for name in names if name in shapes}
            self._resize(min(most[0] for _, most in shapes.values()))
            self._output = bound(output, tuple(self._context.get_tensor_shape(output)) or (1,))
            self._queue = gpu.queue()
            resources.callback(self._queue.free)
            self._resources = resources.pop_all()

    def run(self, inputs: dict[str, Tensor]) -> Tensor:
        rows = len(next(iter(inputs.values())))
        if rows != self._rows:
            self._resize(rows)
        for name, buffer in self._inputs.items():
            buffer.host[:rows] = inputs[name]
        # The first run at a new size sets TensorRT up, which a recording must not hold.
        if self._runs == 1:
            self._recording = self._queue.record(self._enqueue)
        self._runs += 1
        (self._recording.replay if self._recording else self._enqueue)()
        self._queue.wait()
        return self._output.host[:rows].copy()

    def free(self) -> None:
        self._forget_recording()
        self._context = None
        self._resources.close()

    def _resize(self, rows: int) -> None:
        self._forget_recording()  # it holds the context's state at the old size
        self._rows = self._runs = 0
        for name, buffer in self._inputs.items():
            shape = (rows, *buffer.host.shape[1:])
            _expect(self._context.set_input_shape(name, shape), f"take {shape} for {name}")
        self._rows = rows

    def _forget_recording(self) -> None:
        if self._recording:
            self._recording.free()
        self._recording = None

    def _enqueue(self) -> None:
        for buffer in self._inputs.values():
            self._queue.upload(buffer, self._rows)
        _expect(self._context.execute_async_v3(self._queue.handle), "run the engine")
        self._queue.download(self._output, self._rows)


def _expect(succeeded: bool, action: str) -> None:
    if not succeeded:
        raise DeviceError(f"TensorRT failed to {action}, and has logged why")
