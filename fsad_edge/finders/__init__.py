"""Face finders. All have the interface of `FaceFinder`."""

import os
from pathlib import Path

from fsad_edge.finders.cascade import Finder
from fsad_edge.finders.faces import DEFAULT_FACE, FaceFinder

NAMED_FINDERS = ("mtcnn", "dlib")


def open_finder(
    finder: str | os.PathLike[str] | None = None, min_face: float = DEFAULT_FACE, threads: int = 1
) -> FaceFinder:
    """The embedded finder, a folder with one like it, a YuNet file, "mtcnn" or "dlib"."""
    if finder in NAMED_FINDERS:
        from fsad_edge.finders import packaged

        return packaged.Mtcnn(min_face) if finder == "mtcnn" else packaged.Dlib(min_face)
    if finder is not None and Path(finder).is_file():
        from fsad_edge.finders.yunet import YuNet

        return YuNet(finder, min_face, threads)
    return Finder(finder, min_face=min_face, threads=threads)
