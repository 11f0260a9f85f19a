"""Finding pictures in folders, and writing files so that a failure loses nothing."""

import os
from collections.abc import Iterator
from pathlib import Path

PICTURE_SUFFIXES = frozenset(
    f".{name}"
    for name in (
        "jpg",
        "jpeg",
        "jfif",
        "png",
        "webp",
        "bmp",
        "tif",
        "tiff",
        "gif",
        "ppm",
        "heic",
        "heif",
        "avif",
    )
)
VIDEO_SUFFIXES = frozenset({".mp4", ".m4v", ".3gp", ".mov", ".webm", ".mkv", ".avi"})
MEDIA_SUFFIXES = PICTURE_SUFFIXES | VIDEO_SUFFIXES


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def is_folder(path: Path) -> bool:
    """Unlike `Path.is_dir`, it never raises: opening the path will give the cause."""
    return os.path.isdir(path)  # noqa: PTH112


def real_path(path: Path) -> Path:
    """Unlike `Path.resolve`, it does not raise for a loop of links."""
    return Path(os.path.realpath(path))


def pictures_in(folder: Path, suffixes: frozenset[str] = PICTURE_SUFFIXES) -> Iterator[Path]:
    """Every picture under `folder`, in name order. A folder that cannot be read stands for itself.

    Hidden entries are passed over: macOS and thumbnailers leave non-pictures with picture suffixes.
    """
    yield from _walk(folder, suffixes, set())


def _walk(folder: Path, suffixes: frozenset[str], visited: set[Path]) -> Iterator[Path]:
    visited.add(real_path(folder))  # links to folders are followed, but never in a circle
    try:
        entries = sorted(folder.iterdir(), key=str)
    except OSError:
        yield folder
        return
    for path in entries:
        if path.name.startswith("."):
            continue
        if is_folder(path):
            if real_path(path) not in visited:
                yield from _walk(path, suffixes, visited)
        elif path.suffix.lower() in suffixes:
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
