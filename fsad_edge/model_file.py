"""The model file: an ONNX graph whose metadata says how to feed it and read it."""

import json
import os
import stat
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
MAX_BYTES, MAX_VIEWS = 2**30, 16
PRECISIONS = ("fp32", "fp16", "int8")
FEATURES = "classifier.features"  # the tensor at which a classical classifier takes over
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
    precision: str = "fp32"
    seen: str = field(default="", repr=False)  # fingerprints of the files and people learnt from

    def __post_init__(self) -> None:
        if not 0 < self.threshold < 1:
            raise ValueError(f"expected a threshold between 0 and 1, got {self.threshold!r}")
        if len(self.views) > MAX_VIEWS:
            raise ValueError(f"expected at most {MAX_VIEWS} views, got {len(self.views)}")
        if self.precision not in PRECISIONS:
            raise ValueError(f"expected a precision among {PRECISIONS}, got {self.precision!r}")
        texts, tables = (self.kind, self.name, self.seen), (self.metrics, self.provenance)
        if {*map(type, texts)} != {str} or {*map(type, tables)} != {dict}:
            raise TypeError("expected text for kind, name and seen, and objects for the rest")

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT_VERSION, **asdict(self)})


def load(path: str | os.PathLike[str], kind: str, threads: int) -> tuple[Network, Description]:
    return parse(read(path), path, kind, threads)


def read(path: str | os.PathLike[str]) -> bytes:
    status = Path(path).stat()
    if not stat.S_ISREG(status.st_mode):  # a pipe or a device may never end
        raise ModelError(f"expected a model file, got {path}, which is not a plain file")
    if status.st_size > MAX_BYTES:
        raise ModelError(f"expected a model of at most 1 GiB, got {status.st_size} bytes in {path}")
    return Path(path).read_bytes()


def parse(
    data: bytes, path: str | os.PathLike[str], kind: str, threads: int
) -> tuple[Network, Description]:
    network = Network(data, str(path), threads)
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
    except (
        AttributeError,
        KeyError,
        OverflowError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        raise ModelError(f"{network.name} has corrupt metadata: {error!r}") from error
    raise ModelError(
        f"expected model format {FORMAT_VERSION} or older, got format {version} in "
        f"{network.name}: upgrade fsad_edge"
    )
