"""Finding pictures in folders, and writing files so that a failure loses nothing."""

import os
from collections.abc import Iterator
from pathlib import Path

PICTURE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".bmp", ".tif", ".tiff", ".heic", ".heif", ".avif"}
)


def pictures_in(folder: Path) -> Iterator[Path]:
    """Every picture under `folder`, in name order.

    Hidden entries are passed over: macOS and thumbnailers leave non-pictures with picture suffixes.
    """
    yield from _walk(folder, set())


def _walk(folder: Path, visited: set[Path]) -> Iterator[Path]:
    visited.add(folder.resolve())  # links to folders are followed, but never in a circle
    for path in sorted(folder.iterdir(), key=str):
        if path.name.startswith("."):
            continue
        if path.is_dir():
            if path.resolve() not in visited:
                yield from _walk(path, visited)
        elif path.suffix.lower() in PICTURE_SUFFIXES:
            yield path


def refuse_existing(path: Path, overwrite: bool) -> None:
    if path.exists() and not overwrite:
        raise FileExistsError(f"{path} already exists: choose another name, or pass --overwrite")


def write_atomically(path: Path, data: bytes) -> None:
    """Replace `path` with `data`, or leave it as it was."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(8).hex()}.part")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
