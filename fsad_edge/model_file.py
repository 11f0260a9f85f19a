"""The model file: an ONNX graph whose metadata says how to feed it and read it."""

import json
import os
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from fsad_edge.runtime import ModelError, Network
from fsad_edge.views import View

FORMAT_VERSION = 1
DESCRIPTION_KEY = "fsad_edge"
CHECKSUM_PREFIX = "fsad_edge crc32 "
CHECKSUM_KEY = "checksum"
MAX_BYTES = 2**31 - 1  # the most that a protocol buffer can hold
EMBEDDED = Path(__file__).parent / "models"

LIVENESS, PROPOSER, REFINER = "liveness", "face-proposer", "face-refiner"


@dataclass(frozen=True)
class Description:
    """What a model file says of itself."""

    kind: str
    name: str
    threshold: float
    views: tuple[View, ...] = ()
    metrics: dict[str, Any] = field(default_factory=dict)
    provenance: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not 0 < self.threshold < 1:
            raise ValueError(f"expected a threshold between 0 and 1, got {self.threshold!r}")

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT_VERSION, **asdict(self)})


def load(
    path: str | os.PathLike[str], kind: str, threads: int, device: str = "cpu"
) -> tuple[Network, Description]:
    path = Path(path)
    if (size := path.stat().st_size) > MAX_BYTES:
        raise ModelError(f"expected a model of at most 2 GiB, got {size} bytes in {path}")
    data = path.read_bytes()
    network = _back_end(device)(data, str(path), threads)
    description = _description(network)
    if with_checksum(data) != data or CHECKSUM_KEY not in network.metadata:
        raise ModelError(f"{path} is corrupt: expected it to match its checksum, and it does not")
    if description.kind != kind:
        raise ModelError(f"expected a {kind} model in {path}, got a {description.kind} model")
    return network, description


def with_checksum(data: bytes) -> bytes:
    """`data` with the eight digits of its checksum entry set from all its other bytes.

    A damaged weight still parses, and would give wrong verdicts in silence.
    """
    start = data.rfind(CHECKSUM_PREFIX.encode()) + len(CHECKSUM_PREFIX)
    before, after = memoryview(data)[:start], memoryview(data)[start + 8 :]
    return b"".join((before, b"%08x" % zlib.crc32(after, zlib.crc32(before)), after))


def _back_end(device: str) -> type[Network]:
    if device == "openvino":
        from fsad_edge.openvino_runtime import OpenVinoNetwork

        return OpenVinoNetwork
    return Network


def _description(network: Network) -> Description:
    if DESCRIPTION_KEY not in network.metadata:
        raise ModelError(
            f"expected a model written by fsad_edge in {network.name}, got an ONNX file "
            f"with no {DESCRIPTION_KEY!r} metadata"
        )
    try:
        fields = json.loads(network.metadata[DESCRIPTION_KEY])
        version = fields.pop("format")
        if version <= FORMAT_VERSION:
            views = tuple(View.from_json(view) for view in fields.pop("views"))
            return Description(views=views, **fields)
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError) as error:
        raise ModelError(f"{network.name} has corrupt metadata: {error!r}") from error
    raise ModelError(
        f"expected model format {FORMAT_VERSION} or older, got format {version} in "
        f"{network.name}: upgrade fsad_edge"
    )
