"""Groups of people, such as by skin tone, whose live faces should be accepted alike."""

from collections import defaultdict
from pathlib import Path

from fsad_edge.captures import Capture
from fsad_edge.files import pictures_in
from fsad_edge.training.data.faces import FaceSearch, Sample
from fsad_edge.training.data.protocols import evenly


def faces_by_group(folder: Path, search: FaceSearch, most: int) -> dict[str, list[Sample]]:
    """The faces of each sub-folder, from an equal share of at most about `most` pictures."""
    pictures: dict[str, list[Capture]] = defaultdict(list)
    for path in pictures_in(folder):
        if path.parent == folder:
            raise ValueError(f"expected each picture in a group's sub-folder, and {path} is not")
        pictures[path.relative_to(folder).parts[0]].append(Capture(path, True))
    if len(pictures) < 2:
        raise ValueError(
            f"expected two or more sub-folders of pictures in {folder}, found {len(pictures)}"
        )
    share, groups = -(-most // len(pictures)), {}
    for name, captures in pictures.items():
        groups[name] = search.samples(evenly(captures, share))
        if not groups[name]:
            raise ValueError(f"expected faces in {folder / name}, found none")
    return groups
