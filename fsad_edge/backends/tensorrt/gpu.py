"""The little of CUDA that TensorRT needs, from cuda-bindings or pycuda."""

import ctypes
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Protocol

import numpy as np

from fsad_edge.runtime import DeviceError, Tensor

Action = Callable[[], None]


@dataclass(frozen=True)
class Buffer:
    """Pinned memory, and as much on the GPU."""

    host: Tensor
    address: int
    free: Action


@dataclass(frozen=True)
class Recording:
    replay: Action
    free: Action


class Queue(Protocol):
    """A CUDA stream."""

    handle: int

    def upload(self, buffer: Buffer, rows: int) -> None: ...
    def download(self, buffer: Buffer, rows: int) -> None: ...
    def wait(self) -> None: ...
    def record(self, work: Action) -> Recording | None:
        """`work` as a CUDA graph, without running it. None where that cannot be done."""

    def free(self) -> None: ...


class Gpu(Protocol):
    """The first visible GPU's primary context. Everything else must happen inside `current`."""

    name: str

    def current(self) -> AbstractContextManager[None]: ...
    def buffer(self, shape: Sequence[int]) -> Buffer: ...
    def queue(self) -> Queue: ...


def open_gpu() -> Gpu:
    for module, adapter in (("cuda.bindings.driver", _BindingsGpu), ("pycuda.driver", _PycudaGpu)):
        try:
            driver = import_module(module)
        except ImportError:
            continue
        try:
            return adapter(driver)
        except Exception as error:  # each library has its own, also for a missing driver
            raise DeviceError(
                f"found no usable NVIDIA GPU ({error}): check the driver with nvidia-smi, or on a "
                "Jetson that this user is in the video group"
            ) from error
    raise DeviceError(
        'device="tensorrt" needs cuda-bindings or pycuda: pip install '
        '"cuda-bindings>=12.9.11,<13", or "cuda-bindings==13.*" where CUDA is version 13'
    )


def _checked(outcome: tuple[Any, ...]) -> Any:
    status, *values = outcome
    if int(status):
        raise DeviceError(f"CUDA failed with {status.name}")
    return values[0] if values else None


class _BindingsGpu:
    def __init__(self, cu: Any) -> None:
        self._cu = cu
        _checked(cu.cuInit(0))
        device = _checked(cu.cuDeviceGet(0))
        self._context = _checked(cu.cuDevicePrimaryCtxRetain(device))
        capability = tuple(
            _checked(cu.cuDeviceGetAttribute(getattr(cu.CUdevice_attribute, name), device))
            for name in (f"CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_{p}" for p in ("MAJOR", "MINOR"))
        )
        model = _checked(cu.cuDeviceGetName(256, device)).split(b"\0")[0].decode()
        self.name = f"{model} {capability}"

    @contextmanager
    def current(self) -> Iterator[None]:
        _checked(self._cu.cuCtxPushCurrent(self._context))
        try:
            yield
        finally:
            self._cu.cuCtxPopCurrent()

    def buffer(self, shape: Sequence[int]) -> Buffer:
        count = math.prod(shape)
        pinned = _checked(self._cu.cuMemAllocHost(4 * count))
        try:
            address = _checked(self._cu.cuMemAlloc(4 * count))
        except DeviceError:
            self._cu.cuMemFreeHost(pinned)
            raise

        def free() -> None:
            self._cu.cuMemFree(address)
            self._cu.cuMemFreeHost(pinned)

        host = np.ctypeslib.as_array((ctypes.c_float * count).from_address(int(pinned)))
        return Buffer(host.reshape(shape), int(address), free)

    def queue(self) -> Queue:
        return _BindingsQueue(self._cu)


class _BindingsQueue:
    def __init__(self, cu: Any) -> None:
        self._cu = cu
        self._stream = _checked(cu.cuStreamCreate(cu.CUstream_flags.CU_STREAM_NON_BLOCKING.value))
        self.handle = int(self._stream)

    def upload(self, buffer: Buffer, rows: int) -> None:
        host = buffer.host[:rows]
        copy = self._cu.cuMemcpyHtoDAsync
        _checked(copy(buffer.address, host.ctypes.data, host.nbytes, self._stream))

    def download(self, buffer: Buffer, rows: int) -> None:
        host = buffer.host[:rows]
        copy = self._cu.cuMemcpyDtoHAsync
        _checked(copy(host.ctypes.data, buffer.address, host.nbytes, self._stream))

    def wait(self) -> None:
        _checked(self._cu.cuStreamSynchronize(self._stream))

    def record(self, work: Action) -> Recording | None:
        cu = self._cu
        # In this mode, other threads may go on allocating and waiting.
        mode = cu.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_THREAD_LOCAL
        _checked(cu.cuStreamBeginCapture(self._stream, mode))
        is_whole = True
        try:
            work()
        except DeviceError:
            is_whole = False
        finally:
            status, graph = cu.cuStreamEndCapture(self._stream)
        if int(status):
            return None
        if is_whole:
            status, runnable = cu.cuGraphInstantiate(graph, 0)
        cu.cuGraphDestroy(graph)
        if int(status) or not is_whole:
            return None
        return Recording(
            lambda: _checked(cu.cuGraphLaunch(runnable, self._stream)),
            lambda: cu.cuGraphExecDestroy(runnable),
        )

    def free(self) -> None:
        self._cu.cuStreamDestroy(self._stream)


class _PycudaGpu:
    def __init__(self, driver: Any) -> None:
        self._driver = driver
        driver.init()
        device = driver.Device(0)
        self._context = device.retain_primary_context()
        self.name = f"{device.name()} {device.compute_capability()}"

    @contextmanager
    def current(self) -> Iterator[None]:
        self._context.push()
        try:
            yield
        except self._driver.Error as error:
            raise DeviceError(f"CUDA failed: {error}") from error
        finally:
            self._context.pop()  # one that is left pushed aborts the process at its exit

    def buffer(self, shape: Sequence[int]) -> Buffer:
        host = self._driver.pagelocked_empty(tuple(shape), np.float32)
        memory = self._driver.mem_alloc(host.nbytes)

        def free() -> None:
            memory.free()
            host.base.free()

        return Buffer(host, int(memory), free)

    def queue(self) -> Queue:
        return _PycudaQueue(self._driver)


class _PycudaQueue:
    def __init__(self, driver: Any) -> None:
        self._driver, self._stream = driver, driver.Stream()
        self.handle = int(self._stream.handle)

    def upload(self, buffer: Buffer, rows: int) -> None:
        self._driver.memcpy_htod_async(buffer.address, buffer.host[:rows], self._stream)

    def download(self, buffer: Buffer, rows: int) -> None:
        self._driver.memcpy_dtoh_async(buffer.host[:rows], buffer.address, self._stream)

    def wait(self) -> None:
        self._stream.synchronize()

    def record(self, work: Action) -> Recording | None:
        return None  # pycuda has no CUDA graphs

    def free(self) -> None:
        del self._stream
