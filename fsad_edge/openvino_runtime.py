"""Running ONNX graphs on OpenVINO, which suits depthwise and PReLU networks on x86."""

import sys
import threading

from fsad_edge.runtime import ModelError, Network, Tensor

# Importing OpenVINO reports to Intel, unless its telemetry package cannot be imported.
sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]

try:
    import openvino
except ImportError as error:
    raise ImportError(
        f'device="openvino" needs its extra ({error}): pip install openvino'
    ) from error


class OpenVinoNetwork(Network):
    """ONNX Runtime still loads the graph, so that both accept the same files."""

    def __init__(self, graph: bytes, name: str, threads: int) -> None:
        super().__init__(graph, name, threads)
        settings = {
            "INFERENCE_NUM_THREADS": threads,
            "INFERENCE_PRECISION_HINT": "f32",  # the default, where the CPU has it, is bfloat16
            "ENABLE_CPU_PINNING": False,
        }
        core = openvino.Core()
        try:
            self._compiled = core.compile_model(core.read_model(graph), "CPU", settings)
        except RuntimeError as error:
            raise ModelError(f"OpenVINO cannot run {name}: {error}") from error
        self._per_thread = threading.local()

    def _infer(self, inputs: dict[str, Tensor]) -> Tensor:
        if not hasattr(self._per_thread, "request"):
            self._per_thread.request = self._compiled.create_infer_request()
        output: Tensor = self._per_thread.request.infer(inputs)[0]
        return output
