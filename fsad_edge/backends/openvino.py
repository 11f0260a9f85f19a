"""Running ONNX graphs on OpenVINO, which suits INT8, depthwise and PReLU networks on x86."""

import sys
import threading

from fsad_edge.runtime import DeviceError, ModelError, Network, Tensor

# Importing OpenVINO reports to Intel, unless its telemetry package cannot be imported.
sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]

try:
    import openvino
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
