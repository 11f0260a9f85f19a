"""Running ONNX graphs on ONNX Runtime's CUDA provider."""

import sys
from contextlib import redirect_stdout

from fsad_edge.runtime import DeviceError, Network, open_session

import onnxruntime  # isort: skip  # after the module that turns its telemetry off

PROVIDER = "CUDAExecutionProvider"
# TF32 would move scores in the third digit. An exhaustive search takes seconds for each batch size.
OPTIONS = {"use_tf32": "0", "cudnn_conv_algo_search": "HEURISTIC"}


class CudaNetwork(Network):
    def __init__(self, graph: bytes, name: str, threads: int = 1) -> None:
        if PROVIDER not in onnxruntime.get_available_providers():
            raise DeviceError(
                'device="cuda" needs the GPU build of ONNX Runtime, and this is the CPU build: '
                "pip uninstall -y onnxruntime onnxruntime-gpu && pip install onnxruntime-gpu"
            )
        super().__init__(graph, name, threads)
        fix = "install NVIDIA's driver, and the CUDA and cuDNN that this onnxruntime-gpu needs"
        try:
            with redirect_stdout(sys.stderr):  # its complaints would land among JSON lines
                onnxruntime.preload_dlls()  # finds the CUDA and cuDNN that pip installed
            self._session = open_session(graph, threads, (PROVIDER, OPTIONS))
        except Exception as error:  # the runtime's errors share no narrower base
            raise DeviceError(f'device="cuda" cannot start ({error}): {fix}') from error
        if PROVIDER not in self._session.get_providers():  # it falls back to the CPU by itself
            raise DeviceError(f'device="cuda" cannot load its libraries: {fix}')
