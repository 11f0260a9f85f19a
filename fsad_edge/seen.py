"""Fingerprints of files and people, so that no model is tested on what it learnt from."""

import base64
import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from fsad_edge.files import is_video

SIZE = 8
VIDEO_BYTES = 2**20  # with its length, a video's start tells it from any other


def of_file(path: Path) -> bytes | None:
    """None for one that is empty or cannot be read."""
    with suppress(OSError):
        if path.is_file() and (size := path.stat().st_size):
            with path.open("rb") as file:
                start = file.read(VIDEO_BYTES if is_video(path) else 2**28)
            return _digest(b"%d " % size + start)
    return None


def of_person(layout: str, subject: str) -> bytes:
    return _digest(f"person\0{layout}\0{subject}".encode(errors="surrogatepass"))


def with_files(text: str, paths: Iterable[Path]) -> str:
    """`text` from `packed`, and these files too."""
    return packed({*unpacked(text), *filter(None, map(of_file, paths))})


def packed(fingerprints: Iterable[bytes]) -> str:
    return base64.b64encode(b"".join(sorted(fingerprints))).decode()


def unpacked(text: str) -> set[bytes]:
    data = base64.b64decode(text)
    return {data[start : start + SIZE] for start in range(0, len(data), SIZE)}


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:SIZE]
