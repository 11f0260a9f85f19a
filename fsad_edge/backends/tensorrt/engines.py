"""Building TensorRT engines, and keeping them: a build takes minutes on a Jetson."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from fsad_edge.files import write_atomically
from fsad_edge.runtime import MAX_BATCH, DeviceError, ModelError

WORKSPACE_BYTES = 2**29  # a Jetson's GPU shares its memory with the app
DIGEST_BYTES = hashlib.sha256().digest_size

# For each input: its smallest and usual shape, then its largest.
Shapes = Mapping[str, tuple[Sequence[int], Sequence[int]]]


def library() -> Any:
    try:
        trt = import_module("tensorrt")
    except ImportError as error:
        raise DeviceError(
            f'device="tensorrt" needs TensorRT ({error}). On a Jetson, use JetPack\'s own from a '
            "venv made with --system-site-packages; elsewhere, pip install tensorrt"
        ) from error
    return trt


@cache
def logger(trt: Any) -> Any:
    """TensorRT keeps the first logger that it is given, for the life of the process."""
    return trt.Logger(trt.Logger.ERROR)


def batch_shapes(inputs: Mapping[str, Sequence[Any]], name: str) -> Shapes:
    shapes = {}
    for key, (batch, *sides) in inputs.items():
        if not all(isinstance(side, int) for side in sides):
            raise ModelError(f"TensorRT needs fixed sizes in {name}, got {sides} for {key}")
        shapes[key] = (1, *sides), (batch if isinstance(batch, int) else MAX_BATCH, *sides)
    return shapes


def build_engine(graph: bytes, name: str, shapes: Shapes, precision: str) -> bytes:
    """The precision lies in the graph. Only TensorRT 8.6 has to be told it."""
    trt = library()
    try:
        builder = trt.Builder(logger(trt))
    except (RuntimeError, TypeError) as error:  # pybind11's TypeError stands for a null pointer
        raise DeviceError(f"TensorRT cannot start ({error}): check NVIDIA's driver") from error
    kinds, config = trt.NetworkDefinitionCreationFlag, builder.create_builder_config()
    is_typed = hasattr(kinds, "STRONGLY_TYPED")
    if not is_typed and not trt.__version__.startswith("8.6"):
        raise DeviceError(f"expected TensorRT 8.6 or later, got {trt.__version__}: upgrade JetPack")
    network = builder.create_network(
        1 << int(kinds.STRONGLY_TYPED if is_typed else kinds.EXPLICIT_BATCH)
    )
    if not is_typed:
        # Or else the profile would belong to the first context, and a second thread would fail.
        config.set_preview_feature(trt.PreviewFeature.PROFILE_SHARING_0806, True)
        if precision != "fp32":
            config.set_flag(getattr(trt.BuilderFlag, precision.upper()))
    if hasattr(trt.BuilderFlag, "TF32"):  # on by default, it moves scores in the third digit
        config.clear_flag(trt.BuilderFlag.TF32)
    config.set_memory_pool_limit(trt.MemoryPoolType.WORKSPACE, WORKSPACE_BYTES)
    parser = trt.OnnxParser(network, logger(trt))
    if not parser.parse(graph):
        causes = "; ".join(parser.get_error(index).desc() for index in range(parser.num_errors))
        raise ModelError(f"TensorRT cannot read {name}: {causes}")
    profile = builder.create_optimization_profile()
    for key, (least, most) in shapes.items():
        profile.set_shape(key, least, least, most)
    config.add_optimization_profile(profile)
    if (engine := builder.build_serialized_network(network, config)) is None:
        raise DeviceError(
            f"TensorRT could not build {name}, and has logged why: it may need more free memory"
        )
    return bytes(engine)


def cached_engine(
    graph: bytes, name: str, shapes: Shapes, precision: str, gpu: str
) -> tuple[bytes, Path]:
    """The engine and its file. Of several processes that want the same, one builds it."""
    from filelock import FileLock

    key = hashlib.sha256(graph)
    key.update(repr((library().__version__, gpu, shapes, precision, WORKSPACE_BYTES)).encode())
    path = cache_folder() / f"{key.hexdigest()[:32]}.engine"
    if engine := _stored(path):  # without the lock, so that a read-only image starts
        return engine, path
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)  # an engine is native code
        with FileLock(path.with_suffix(".lock")):
            if not (engine := _stored(path)):
                engine = build_engine(graph, name, shapes, precision)
                write_atomically(path, engine + hashlib.sha256(engine).digest())
    except OSError as error:
        raise DeviceError(
            f"cannot keep an engine in {path.parent} ({error}): set FSAD_CACHE to another folder"
        ) from error
    return engine, path


def cache_folder() -> Path:
    if chosen := os.environ.get("FSAD_CACHE"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "fsad_edge"


def _stored(path: Path) -> bytes | None:
    """None for a missing or damaged file."""
    with suppress(OSError):
        data = path.read_bytes()
        if hashlib.sha256(engine := data[:-DIGEST_BYTES]).digest() == data[-DIGEST_BYTES:]:
            return engine
    return None
