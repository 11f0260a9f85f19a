"""TensorRT and both CUDA libraries, acted out on the CPU.

Work runs only when its stream is waited for, and each call checks the rules of the real one.
"""

import ctypes
import sys
import threading
import time
from enum import IntEnum
from types import SimpleNamespace as Space

import numpy as np

from fsad_edge.runtime import Network

Status = IntEnum(
    "Status",
    {
        "CUDA_SUCCESS": 0,
        "CUDA_ERROR_OUT_OF_MEMORY": 2,
        "CUDA_ERROR_STREAM_CAPTURE_INVALIDATED": 901,
    },
)
OK = Status.CUDA_SUCCESS


class FakeGpu:
    def __init__(self):
        self.memory, self.streams, self.graphs, self.flags = {}, {}, {}, set()
        self.builds = self.replays = self.allocations = 0
        self.name, self.can_capture, self.most_blocks = "Orin", True, 1000
        self.profile, self.shares_profiles = {}, True
        self._local = threading.local()

    def install(self, monkeypatch, library="cuda-bindings", version="10.3.0"):
        is_pycuda = library == "pycuda"
        monkeypatch.setitem(sys.modules, "tensorrt", _Library(**self._tensorrt(version)))
        monkeypatch.setitem(
            sys.modules, "cuda.bindings.driver", None if is_pycuda else self._bindings()
        )
        monkeypatch.setitem(sys.modules, "pycuda.driver", self._pycuda() if is_pycuda else None)
        return self

    @property
    def depth(self):
        return getattr(self._local, "depth", 0)

    def _enter(self, step):
        self._local.depth = self.depth + step
        assert self.depth >= 0

    def _needs_context(self):
        assert self.depth, "no current context on this thread"

    def _allocate(self, size):
        self._needs_context()
        if len(self.memory) == self.most_blocks:
            raise MemoryError
        self.allocations += 1
        block = np.full(size // 4, np.nan, np.float32)
        self.memory[block.ctypes.data] = block
        return block.ctypes.data

    def _free(self, table, key):
        self._needs_context()
        del table[key]

    def _stream(self):
        self._needs_context()
        work = []
        self.streams[id(work)] = work
        return id(work)

    def _queue(self, stream, work):
        self._needs_context()
        self.streams[stream].append(work)

    def _copy(self, target, source, size, stream):
        assert all(size <= self.memory[address].nbytes for address in (target, source))
        self._queue(stream, lambda: ctypes.memmove(target, source, size))

    def _wait(self, stream):
        while self.streams[stream]:
            self.streams[stream].pop(0)()

    def _bindings(self):
        def done(action):
            def call(*arguments):
                try:
                    return OK, action(*arguments)
                except MemoryError:
                    return Status.CUDA_ERROR_OUT_OF_MEMORY, None

            return call

        def end_capture(stream):
            work, self.streams[stream][:] = list(self.streams[stream]), []
            return (OK, work) if self.can_capture else (Status(901), None)

        def instantiate(work, flags):
            self.graphs[id(work)] = work
            return id(work)

        def launch(graph, stream):
            self.replays += 1
            self.streams[stream] += self.graphs[graph]

        nothing = done(lambda *_: 0)
        return Space(
            **dict.fromkeys(("cuInit", "cuDeviceGet", "cuDevicePrimaryCtxRetain"), nothing),
            **dict.fromkeys(
                ("cuDeviceGetAttribute", "cuStreamBeginCapture", "cuGraphDestroy"), nothing
            ),
            **dict.fromkeys(("cuMemAlloc", "cuMemAllocHost"), done(self._allocate)),
            **dict.fromkeys(("cuMemcpyHtoDAsync", "cuMemcpyDtoHAsync"), done(self._copy)),
            **dict.fromkeys(
                ("cuMemFree", "cuMemFreeHost"), done(lambda a: self._free(self.memory, a))
            ),
            CUdevice_attribute=Space(
                CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR=75,
                CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR=76,
            ),
            CUstream_flags=Space(CU_STREAM_NON_BLOCKING=Space(value=1)),
            CUstreamCaptureMode=Space(CU_STREAM_CAPTURE_MODE_THREAD_LOCAL=1),
            cuDeviceGetName=done(lambda *_: self.name.encode() + b"\0 "),
            cuCtxPushCurrent=done(lambda _: self._enter(1)),
            cuCtxPopCurrent=done(lambda: self._enter(-1)),
            cuStreamCreate=done(lambda _: self._stream()),
            cuStreamDestroy=done(lambda stream: self._free(self.streams, stream)),
            cuStreamSynchronize=done(self._wait),
            cuStreamEndCapture=end_capture,
            cuGraphInstantiate=done(instantiate),
            cuGraphLaunch=done(launch),
            cuGraphExecDestroy=done(lambda graph: self._free(self.graphs, graph)),
        )

    def _pycuda(self):
        gpu = self

        class Allocation:
            def __init__(self, size, shape=None):
                self.address = gpu._allocate(size)
                self.__array_interface__ = {
                    "shape": shape,
                    "typestr": "<f4",
                    "data": (self.address, False),
                }

            def __int__(self):
                return self.address

            def free(self):
                gpu._free(gpu.memory, self.address)

        class Stream:
            def __init__(self):
                self.handle = gpu._stream()

            def synchronize(self):
                gpu._wait(self.handle)

            def __del__(self):
                gpu._free(gpu.streams, self.handle)

        context = Space(push=lambda: self._enter(1), pop=lambda: self._enter(-1))
        return Space(
            Error=OSError,
            init=lambda: None,
            Device=lambda _: Space(
                name=lambda: self.name,
                compute_capability=lambda: (8, 7),
                retain_primary_context=lambda: context,
            ),
            Stream=Stream,
            mem_alloc=Allocation,
            pagelocked_empty=lambda shape, _: np.asarray(Allocation(4 * np.prod(shape), shape)),
            memcpy_htod_async=lambda to, host, s: self._copy(
                to, host.ctypes.data, host.nbytes, s.handle
            ),
            memcpy_dtoh_async=lambda host, at, s: self._copy(
                host.ctypes.data, at, host.nbytes, s.handle
            ),
        )

    def _tensorrt(self, version):
        major = int(version.split(".")[0])
        kinds = {
            8: ["EXPLICIT_BATCH"],
            10: ["EXPLICIT_BATCH", "STRONGLY_TYPED"],
            11: ["STRONGLY_TYPED"],
        }
        flags = ["TF32", *["FP16", "INT8"] * (major < 11)]

        def build(network, config):
            self._needs_context()
            self.builds += 1
            time.sleep(0.05)
            return memoryview(network.graph)

        def ignore(*_):
            pass

        self.shares_profiles = major > 8
        config = Space(
            set_flag=self.flags.add,
            set_preview_feature=lambda _, is_on: setattr(self, "shares_profiles", is_on),
            **dict.fromkeys(
                ("clear_flag", "set_memory_pool_limit", "add_optimization_profile"), ignore
            ),
        )
        return {
            "__version__": version,
            "float32": "float32",
            "Logger": type("Logger", (), {"ERROR": 1, "__init__": ignore}),
            "NetworkDefinitionCreationFlag": IntEnum("Kind", kinds[major], start=0),
            "BuilderFlag": Space(**{flag: flag for flag in flags}),
            "PreviewFeature": Space(**{"PROFILE_SHARING_0806": 0} if major < 11 else {}),
            "MemoryPoolType": Space(WORKSPACE=0),
            "Builder": lambda _: Space(
                create_builder_config=lambda: config,
                create_network=lambda _: Space(),
                create_optimization_profile=lambda: Space(
                    set_shape=lambda name, *shapes: self.profile.update({name: shapes})
                ),
                build_serialized_network=build,
            ),
            "OnnxParser": lambda network, _: Space(
                parse=lambda g: not setattr(network, "graph", g)
            ),
            "Runtime": lambda _: Space(deserialize_cuda_engine=self._engine),
        }

    def _engine(self, graph):
        self._needs_context()
        network = Network(graph, "the engine")
        names = [*network.outputs, *network.inputs]
        return Space(
            num_io_tensors=len(names),
            get_tensor_name=names.__getitem__,
            get_tensor_dtype=lambda _: "float32",
            create_execution_context=lambda: _Context(self, network),
        )


class _Library(Space):
    __hash__ = object.__hash__


class _Context:
    def __init__(self, gpu, network):
        self.gpu, self.network, self.is_busy = gpu, network, False
        self.shapes, self.addresses = {}, {}

    def set_input_shape(self, name, shape):
        self.shapes = {**self.shapes, name: shape}
        least, _, most = self.gpu.profile[name]
        return self.gpu.shares_profiles and least <= shape <= most

    def set_tensor_address(self, name, address):
        self.addresses[name] = address
        return True

    def get_tensor_shape(self, _):
        return self.network.run({n: np.zeros(shape, "f") for n, shape in self.shapes.items()}).shape

    def execute_async_v3(self, stream):
        shapes, memory = self.shapes, {n: self.gpu.memory[a] for n, a in self.addresses.items()}

        def run():
            assert shapes is self.shapes, "the context changed after this was recorded"
            assert not self.is_busy, "two threads use one context at once"
            self.is_busy = True
            inputs = {n: memory[n][: np.prod(shape)].reshape(shape) for n, shape in shapes.items()}
            output = self.network.run(inputs).ravel()
            memory[self.network.outputs[0]][: len(output)] = output
            self.is_busy = False

        self.gpu._queue(stream, run)
        return True
