"""Opening whatever a user calls their data."""

import glob
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fsad_edge.captures import TEST, Capture, captures_in
from fsad_edge.files import MEDIA_SUFFIXES, PICTURE_SUFFIXES, pictures_in
from fsad_edge.training.data import layouts
from fsad_edge.training.data.manifest import read_manifest

# Listed so that they are reported as unreadable, and not passed over.
OTHER_MEDIA = {".h264", ".h265", ".mjpeg", ".mpg", ".mpeg", ".mts", ".ts", ".wmv", ".flv", ".dng"}
SUFFIXES = MEDIA_SUFFIXES | OTHER_MEDIA


@dataclass(frozen=True)
class DataSet:
    root: Path
    captures: list[Capture]
    layout: str = ""  # the name of a public set, whose own split stands even if it shares people
    ignored: Sequence[Path] = ()  # files that its layout has no place for

    @property
    def name(self) -> str:
        return self.layout or self.root.resolve().name


def open_data(source: str | Path) -> DataSet:
    """A manifest, a public set in its own layout, or class folders."""
    root = Path(source)
    if root.is_file():
        return DataSet(root, read_manifest(root))
    files = list(pictures_in(root, SUFFIXES)) if root.is_dir() else []
    for name, read in layouts.READERS.items():
        if captures := read(root, files):
            used = {capture.path for capture in captures}
            return DataSet(root, captures, name, [path for path in files if path not in used])
    return DataSet(root, captures_in(root, SUFFIXES))


def list_pictures(source: str) -> list[Path]:
    """The pictures of a folder, a file or a glob pattern. NUAA leaves out its test lists."""
    if Path(source).is_dir() and (nuaa := layouts.nuaa(Path(source), [])):
        return [capture.path for capture in nuaa if capture.part != TEST]
    matches = [source] if Path(source).exists() else sorted(glob.glob(source))  # noqa: PTH207
    paths = [
        picture
        for match in map(Path, matches)
        for picture in (pictures_in(match) if match.is_dir() else [match])
        if match.is_dir() or picture.suffix.lower() in PICTURE_SUFFIXES
    ]
    if not paths:
        raise FileNotFoundError(f"expected pictures in {source}, found none")
    return paths
