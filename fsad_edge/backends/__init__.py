"""The devices that a liveness model can run on. Each is a `Network`."""

from importlib import import_module

from fsad_edge.runtime import Network

_BACK_ENDS = {
    "cpu": ("fsad_edge.runtime", "Network"),
    "openvino": ("fsad_edge.backends.openvino", "OpenVinoNetwork"),
    "cuda": ("fsad_edge.backends.cuda", "CudaNetwork"),
    "tensorrt": ("fsad_edge.backends.tensorrt.network", "TensorRtNetwork"),
}
DEVICES = tuple(_BACK_ENDS)


def back_end(device: str) -> type[Network]:
    module, name = _BACK_ENDS[device]
    network: type[Network] = getattr(import_module(module), name)
    return network
