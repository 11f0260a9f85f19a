"""Listing the pictures that a training run is given."""

import glob
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from fsad_edge.captures import Capture, captures_in
from fsad_edge.files import PICTURE_SUFFIXES, pictures_in

NUAA_TRAIN_LISTS = {"ClientRaw": "client_train_raw.txt", "ImposterRaw": "imposter_train_raw.txt"}


def list_pictures(source: str) -> list[Path]:
    """The pictures of a folder, a file or a glob pattern. NUAA gives its training lists alone."""
    if _is_nuaa(Path(source)):
        return [capture.path for capture in _nuaa_captures(Path(source))]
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


def list_captures(source: str) -> list[Capture]:
    root = Path(source)
    return _nuaa_captures(root) if _is_nuaa(root) else captures_in(root)


def _is_nuaa(root: Path) -> bool:
    return all((root / name).is_file() for name in NUAA_TRAIN_LISTS.values())


def _nuaa_captures(root: Path) -> list[Capture]:
    return [
        Capture(root / folder / line.replace("\\", "/"), folder == "ClientRaw", "nuaa")
        for folder, name in NUAA_TRAIN_LISTS.items()
        for line in (root / name).read_text(encoding="utf-8").split()
    ]


def hold_out(
    captures: Sequence[Capture], cameras: Sequence[str]
) -> tuple[list[Capture], list[Capture]]:
    """The captures to fit, and those to validate on: the named `cameras`.

    With none named, every fifth camera that has both classes. Frames of one camera are near
    duplicates, so only where no camera can be spared is it the last fifth of each folder.
    """
    classes: dict[str, set[bool]] = defaultdict(set)
    folders: dict[Path, list[Capture]] = defaultdict(list)
    for capture in captures:
        classes[capture.camera].add(capture.live)
        folders[capture.path.parent].append(capture)
    if unknown := sorted(set(cameras) - set(classes)):
        raise ValueError(f"expected cameras among {sorted(classes)} to validate on, got {unknown}")
    complete = sorted(camera for camera in classes if len(classes[camera]) == 2)
    if chosen := set(cameras or complete[1::5]):
        held = {capture for capture in captures if capture.camera in chosen}
    else:
        held = {capture for same in folders.values() for capture in same[len(same) * 4 // 5 :]}
    sides = [c for c in captures if c not in held], [c for c in captures if c in held]
    for side, use in zip(sides, ("fit", "validate on"), strict=True):
        live = sum(capture.live for capture in side)
        if live in (0, len(side)):
            raise ValueError(
                f"expected both live faces and attacks to {use}, "
                f"got {live} live and {len(side) - live} attacks"
            )
    return sides
