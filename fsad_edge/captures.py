"""Folders of captures: CAMERA/live/... and CAMERA/attack/..."""

from dataclasses import dataclass
from pathlib import Path

from fsad_edge.files import PICTURE_SUFFIXES, pictures_in

LIVE_FOLDERS = frozenset({"live", "real", "genuine", "client"})
ATTACK_FOLDERS = frozenset({"spoof", "fake", "attack", "imposter", "print", "replay", "screen"})


@dataclass(frozen=True)
class Capture:
    path: Path
    live: bool
    camera: str


def captures_in(root: Path, suffixes: frozenset[str] = PICTURE_SUFFIXES) -> list[Capture]:
    """Files labelled by their class folder; the folders above that one name the camera."""
    if not root.is_dir():
        raise NotADirectoryError(f"expected a folder with live and attack folders, got {root}")
    if not (paths := list(pictures_in(root, suffixes))):
        raise FileNotFoundError(f"expected pictures in {root}, found none")
    return [_capture(root, path) for path in paths]


def _capture(root: Path, path: Path) -> Capture:
    folders = path.relative_to(root).parts[:-1]
    names = [folder.lower() for folder in folders]
    classes = {name in LIVE_FOLDERS for name in names if name in LIVE_FOLDERS | ATTACK_FOLDERS}
    if len(classes) != 1:
        raise ValueError(
            f"cannot tell the class of {path}: expected it inside either a live folder "
            f"({', '.join(sorted(LIVE_FOLDERS))}) or an attack folder "
            f"({', '.join(sorted(ATTACK_FOLDERS))})"
        )
    depth = next(i for i, name in enumerate(names) if name in LIVE_FOLDERS | ATTACK_FOLDERS)
    return Capture(path, classes.pop(), "/".join(folders[:depth]) or root.resolve().name)
