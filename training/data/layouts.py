"""The public data sets, as they unpack. Each reader gives nothing for a folder that is not its."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from pathlib import Path, PurePosixPath

from fsad_edge.captures import LIVE_FOLDERS, PARTS, TEST, TRAIN, VALIDATION, Capture, person

Files = Sequence[Path]

CASIA_CLIPS = ["1", "2", "hr_1", "3", "4", "hr_2", "5", "6", "hr_3", "7", "8", "hr_4"]
CASIA_TRAIN_SUBJECTS = 20
MSU_INVERTED = {3, 5, 6, 7, 8, 9}  # live Android videos that were filmed upside down
CELEBA_KINDS = ("", *["print"] * 3, *["mask"] * 3, *["replay"] * 3, "3d mask")
CELEBA_KIND_INDEX = 40


def nuaa(root: Path, _: Files) -> list[Capture]:
    """The raw pictures, or the cropped form, whose lists have coordinates after each path."""
    captures = []
    for form, part, name in product(("raw", "face"), (TRAIN, TEST), ("client", "imposter")):
        listing = root / f"{name}_{part}_{form}.txt"
        for line in _lines(listing) if listing.is_file() else ():
            path = PurePosixPath(line.split()[0].replace("\\", "/"))
            fields, live = path.stem.split("_"), name == "client"
            captures.append(
                Capture(
                    root / f"{name.title()}{form.title()}" / path,
                    live,
                    "nuaa",
                    person(path.parent.name),
                    session="".join(fields[3:4]),
                    kind="" if live else "print",
                    part=part,
                )
            )
    return captures


def _casia(root: Path, files: Files) -> list[Capture]:
    captures = []
    pattern = r"(train|test)_release/(\d+)/([1-8]|hr_[1-4])\.avi"
    for path, (part, number, clip) in _matches(files, pattern):
        kind, quality = divmod(CASIA_CLIPS.index(clip), 3)
        captures.append(
            Capture(
                path,
                kind == 0,
                ("normal", "low", "high")[quality],
                str(int(number) + CASIA_TRAIN_SUBJECTS * (part == TEST)),  # its numbers restart
                kind=("", "print", "cut print", "replay")[kind],
                part=part,
            )
        )
    return captures


def _replay_attack(root: Path, files: Files) -> list[Capture]:
    pattern = (
        r"(train|devel|test|enroll)/(?:[^/]+/){1,2}(?:attack_([a-z]+)_)?"
        r"client(\d+)_session\d+_[a-z]+_[a-z]+_([a-z]+)(?:_\d+)?\.mov"
    )
    return [
        Capture(
            path,
            not medium,
            "webcam",
            person(client),
            session=light,
            kind={"": "", "print": "print"}.get(medium, "replay"),
            part=PARTS[group],
        )
        for path, (group, medium, client, light) in _matches(files, pattern)
        if group != "enroll" and "_enroll_" not in path.name  # those are for face recognition
    ]


def _msu(root: Path, files: Files) -> list[Capture]:
    pattern = r"(real|attack)_client(\d+)_(android|laptop)_sd_(?:([a-z]+_[a-z]+)_)?scene01\.\w+"
    if not (found := _matches(files, pattern)):
        return []
    parts = {
        person(line): part
        for part in (TRAIN, TEST)
        for listing in root.rglob(f"{part}_sub_list.txt")
        for line in _lines(listing)
    }
    captures = []
    for path, (name, client, camera, medium) in found:
        live = name == "real"
        is_inverted = live and camera == "android" and int(client) in MSU_INVERTED
        captures.append(
            Capture(
                path,
                live,
                camera,
                person(client),
                kind={"": "", "printed_photo": "print"}.get(medium, "replay"),
                part=parts.get(person(client), ""),
                rotation=180 if is_inverted else None,
            )
        )
    return captures


def _oulu(root: Path, files: Files) -> list[Capture]:
    pattern = r"(train|dev|test)_files/([1-6])_([1-3])_(\d\d)_([1-5])\.avi"
    return [
        Capture(
            path,
            access == "1",
            f"phone {phone}",
            person(user),
            session,
            kind=("", "print", "replay")[int(access) // 2],
            part=PARTS[group],
        )
        for path, (group, phone, session, user, access) in _matches(files, pattern)
    ]


def oulu_parts(root: Path, protocol: str, fold: str) -> dict[str, str]:
    """The part of each video, by its stem, under one of OULU-NPU's protocols."""
    parts = {}
    for name, part in (("Train", TRAIN), ("Dev", VALIDATION), ("Test", TEST)):
        wanted = f"Protocol_{protocol}/{name}{'_' * bool(fold)}{fold}.txt"
        if (listing := next(root.rglob(wanted), None)) is None:
            raise FileNotFoundError(f"expected OULU-NPU's {wanted} somewhere in {root}")
        parts.update({line.split(",")[-1].strip(): part for line in _lines(listing)})
    return parts


def _celeba(root: Path, files: Files) -> list[Capture]:
    found = _matches(files, r"data/(train|test)/(\d+)/(live|spoof)/\d+\.(?:jpg|png)")
    if not found or not (metas := found[0][0].parents[4] / "metas").is_dir():
        return []
    kinds = {}
    for part in (TRAIN, TEST):
        if (listing := metas / "intra_test" / f"{part}_label.json").is_file():
            try:
                labels = json.loads(listing.read_bytes()).items()
                kinds.update({name: CELEBA_KINDS[row[CELEBA_KIND_INDEX]] for name, row in labels})
            except (AttributeError, LookupError, TypeError, ValueError) as error:
                raise ValueError(f"expected CelebA-Spoof's labels in {listing}: {error}") from error
    return [
        Capture(
            path,
            name == "live",
            "celeba",
            person(subject),
            kind=kinds.get("/".join(path.parts[-5:]), ""),
            part=part,
        )
        for path, (part, subject, name) in found
    ]


def _lcc(root: Path, files: Files) -> list[Capture]:
    pattern = r"lcc_fasd_(training|development|evaluation)/(real|spoof)[/_]([^/]*)\.\w+"
    captures = []
    for path, (group, name, stem) in _matches(files, pattern):
        tags = re.search(r"(.+)_id(\d+)_s(\d+)_", stem)
        device, subject, scene = tags.groups() if tags else ("lcc", "", "")
        live, camera = name in LIVE_FOLDERS, device.split("_")[-1]  # the last of a chain films
        captures.append(Capture(path, live, camera, person(subject), scene, part=PARTS[group]))
    return captures


def _matches(files: Files, pattern: str) -> list[tuple[Path, tuple[str, ...]]]:
    """None unless most files fit: one namesake must not hide the rest of a user's own folder."""
    search = re.compile(f"(?:^|/){pattern}$").search
    found = [(path, search(path.as_posix().lower())) for path in files]
    matches = [(path, match.groups("")) for path, match in found if match]
    return matches if 2 * len(matches) > len(files) else []


def _lines(path: Path) -> Iterator[str]:
    return filter(None, map(str.strip, path.read_text(encoding="utf-8-sig").splitlines()))


READERS: dict[str, Callable[[Path, Files], list[Capture]]] = {
    "NUAA": nuaa,
    "CASIA-FASD": _casia,
    "Replay-Attack": _replay_attack,
    "MSU-MFSD": _msu,
    "OULU-NPU": _oulu,
    "CelebA-Spoof": _celeba,
    "LCC-FASD": _lcc,
}
