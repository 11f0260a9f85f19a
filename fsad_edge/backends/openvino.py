"""Running ONNX graphs on OpenVINO, which suits INT8, depthwise and PReLU networks on x86."""

import sys
import threading
from functools import cache

import numpy as np

from fsad_edge.runtime import DeviceError, ModelError, Network, Tensor

# Importing OpenVINO reports to Intel, unless its telemetry package cannot be imported.
sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]

try:
    import openvino
    from openvino import opset13 as opset
except ImportError as error:
    raise DeviceError(
        f'device="openvino" needs its extra ({error}): pip install openvino'
    ) from error


class OpenVinoNetwork(Network):
    """ONNX Runtime still loads the graph, so that both accept the same files.

    Unless `exact`, it computes in bfloat16 where the CPU has that.
    """

    def __init__(self, graph: bytes, name: str, threads: int = 1, exact: bool = True) -> None:
        super().__init__(graph, name)
        del self._session
        settings: dict[str, object] = {
            "INFERENCE_NUM_THREADS": threads,
            "ENABLE_CPU_PINNING": False,
        }
        if exact:
            settings["INFERENCE_PRECISION_HINT"] = "f32"
        if b"QuantizeLinear" in graph and _saturates():
            settings["LP_TRANSFORMS_MODE"] = False  # compute the same numbers in floating point
        core = openvino.Core()
        try:
            model = core.read_model(graph)
            if exact:  # a fixed shape is a third faster, and a CPU gains nothing from batches
                model.reshape({n: [1, *shape[1:]] for n, shape in self.inputs.items()})
                self.takes_batches = False
            self._compiled = core.compile_model(model, "CPU", settings)
        except (RuntimeError, TypeError) as error:
            raise ModelError(f"OpenVINO cannot run {name}: {error}") from error
        self._per_thread = threading.local()

    def _infer(self, outputs: list[str], inputs: dict[str, Tensor]) -> list[Tensor]:
        if not hasattr(self._per_thread, "request"):
            self._per_thread.request = self._compiled.create_infer_request()
        results = self._per_thread.request.infer(inputs)
        return [results[self.outputs.index(name)] for name in outputs]


@cache
def _saturates() -> bool:
    """Whether INT8 convolutions go wrong here: x86 without VNNI adds their products in 16 bits."""

    def quantized(tensor: object, low: int, high: int) -> object:
        bounds = map(np.float32, (low, high, low, high))
        return opset.fake_quantize(tensor, *bounds, high - low + 1)

    image = opset.parameter(shape := (1, 32, 4, 4), np.float32)
    weights = quantized(np.full((32, 32, 1, 1), 127, np.float32), -127, 127)
    sums = opset.convolution(quantized(image, 0, 255), weights, (1, 1), (0, 0), (0, 0), (1, 1))
    settings = {"INFERENCE_NUM_THREADS": 1, "INFERENCE_PRECISION_HINT": "f32"}
    probe = openvino.Core().compile_model(openvino.Model(sums, [image]), "CPU", settings)
    return not np.allclose(probe(np.full(shape, 255, np.float32))[0], 32 * 255 * 127, rtol=0.01)
