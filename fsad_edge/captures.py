"""Labelled captures, and reading their labels from folder names: CAMERA/live/SUBJECT/..."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fsad_edge.files import PICTURE_SUFFIXES, pictures_in

LIVE_FOLDERS = frozenset({"live", "real", "genuine", "client", "bonafide"})
ATTACK_FOLDERS = frozenset({"spoof", "fake", "attack", "imposter", "print", "replay", "screen"})
CLASS_FOLDERS = LIVE_FOLDERS | ATTACK_FOLDERS
KINDS = frozenset({"print", "replay", "screen", "photo", "paper", "video", "mask", "unknown"})
ANGLES, DISTANCES = ("top", "middle", "bottom"), ("near", "halfway", "distant")
TRAIN, VALIDATION, TEST = "train", "validation", "test"
PARTS = {
    **dict.fromkeys(("train", "training"), TRAIN),
    **dict.fromkeys(("val", "valid", "validation", "dev", "devel", "development"), VALIDATION),
    **dict.fromkeys(("test", "testing", "eval", "evaluation"), TEST),
}
# PR-FSAD's own tags: TN1 is top, near and live; 2 is a print and 3 a replay.
POSE_CODE = re.compile(r"([tmb])([nhd])([123])")
NUMBERED = re.compile(r"(subject|session)[ _-]?(\d+)")


@dataclass(frozen=True)
class Capture:
    """One picture or video. What is not known of it is empty."""

    path: Path
    live: bool
    camera: str = ""
    subject: str = ""
    session: str = ""
    angle: str = ""
    distance: str = ""
    kind: str = ""  # of attack
    part: str = ""  # where the data's own split puts it
    rotation: int | None = None  # for a video whose own is wrong


def captures_in(root: Path, suffixes: frozenset[str] = PICTURE_SUFFIXES) -> list[Capture]:
    """Files labelled by their class folder; the folders above that one name the camera."""
    if not root.is_dir():
        raise NotADirectoryError(f"expected a folder with live and attack folders, got {root}")
    if not (paths := list(pictures_in(root, suffixes))):
        raise FileNotFoundError(f"expected pictures in {root}, found none")
    name, depth = root.resolve().name, len(root.parts)
    folders = [path.parts[depth:-1] for path in paths]
    live = (each for each in set(folders) if LIVE_FOLDERS & {folder.lower() for folder in each})
    people = frozenset(_folder_tags(each, frozenset()).get("person", "") for each in live)
    tags = {each: _folder_tags(each, people) for each in set(folders)}
    return [
        _capture(path, each, tags[each], name) for path, each in zip(paths, folders, strict=True)
    ]


def person(name: str) -> str:
    """One spelling for each: a spreadsheet turns 007 into 7."""
    name = " ".join(name.casefold().split())
    return re.sub(r"^0*(\d+)(?:[.,]0+)?$", r"\1", name)


def _capture(path: Path, folders: Sequence[str], shared: dict[str, str], root: str) -> Capture:
    tags = {**_name_tags(path.stem), **shared}
    tags.setdefault("subject", tags.pop("person", ""))
    classes = {name.lower() in LIVE_FOLDERS for name in folders if name.lower() in CLASS_FOLDERS}
    if code := tags.pop("code", None):
        classes = classes or {code == "1"}
        tags.setdefault("kind", {"2": "print", "3": "replay"}.get(code, ""))
    if len(classes) != 1:
        raise ValueError(
            f"cannot tell the class of {path}: expected it inside either a live folder "
            f"({', '.join(sorted(LIVE_FOLDERS))}) or an attack folder "
            f"({', '.join(sorted(ATTACK_FOLDERS))})"
        )
    if live := classes.pop():
        tags.pop("kind", None)
    return Capture(path, live, **{**tags, "camera": tags["camera"] or root}, rotation=None)


def _folder_tags(folders: Sequence[str], people: frozenset[str]) -> dict[str, str]:
    """Any other folder names the camera if it is above the class's, and else the person.

    Of several, that is one of `people`, or the first: in attack/ipad/ada, the iPad is nobody.
    """
    tags: dict[str, str] = {}
    cameras, is_below = [], not any(name.lower() in CLASS_FOLDERS for name in folders)
    for folder in folders:
        name = folder.lower()
        if name in CLASS_FOLDERS or (is_below and name in KINDS):
            is_below = True
            if name in KINDS:
                tags.setdefault("kind", name)
        elif name in PARTS:
            tags["part"] = PARTS[name]
        elif own := _name_tags(name, alone=True):
            tags.update(own)
        elif is_below:
            if "person" not in tags or (person(name) in people and tags["person"] not in people):
                tags["person"] = person(name)
        else:
            cameras.append(folder)
    return {**tags, "camera": "/".join(cameras)}


def _name_tags(name: str, alone: bool = False) -> dict[str, str]:
    """With `alone`, none unless the name has nothing else: "top-door" is a camera."""
    tags = {tag: person(number) for tag, number in NUMBERED.findall(name.lower())}
    for word in re.findall(r"[^\W_]+", NUMBERED.sub(" ", name.lower())):
        if code := POSE_CODE.fullmatch(word):
            angle, distance = ANGLES["tmb".index(code[1])], DISTANCES["nhd".index(code[2])]
            tags.update(angle=angle, distance=distance, code=code[3])
        elif word in ANGLES + DISTANCES:
            tags["angle" if word in ANGLES else "distance"] = word
        elif alone:
            return {}
    return tags
