"""A manifest: a CSV file with a row for each picture or video."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes

from fsad_edge.captures import (
    ATTACK_FOLDERS,
    KINDS,
    LIVE_FOLDERS,
    PARTS,
    Capture,
    person,
)

MAX_BYTES = 2**28  # two million rows
MAX_TITLE_ROWS = 50
SEPARATORS = ",;\t|"
COLUMNS = {
    **dict.fromkeys(("path", "file", "filename", "filepath", "image", "video"), "path"),
    **dict.fromkeys(("label", "class"), "label"),
    **dict.fromkeys(("subject", "subjectid", "person"), "subject"),
    **dict.fromkeys(("device", "camera"), "camera"),
    **dict.fromkeys(("kind", "attack", "attackkind", "attacktype"), "kind"),
    **dict.fromkeys(("split", "part"), "part"),
    **{name: name for name in ("session", "angle", "distance")},
}


def read_manifest(path: Path) -> list[Capture]:
    """Paths are relative to the manifest's folder."""
    if (size := path.stat().st_size) > MAX_BYTES:
        raise ValueError(f"expected a manifest of at most 256 MiB, got {size} bytes in {path}")
    text = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if text is None:
        raise ValueError(f"expected a folder or a CSV manifest, got {path}: save it as CSV UTF-8")
    captures: dict[Path, Capture] = {}
    try:
        for line, cells in _rows(str(text)):
            capture = _capture(cells, path, line)
            if captures.setdefault(capture.path, capture) != capture:
                raise ValueError(f"line {line} describes {capture.path} again, and differently")
    except (csv.Error, ValueError) as error:
        raise ValueError(f"{path}: {error}") from error
    if not captures:
        raise ValueError(f"expected rows under the header of {path}, got none")
    return list(captures.values())


def _rows(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row under the header, by column, after its line's number."""
    for separator in SEPARATORS:
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        for header in islice(rows, MAX_TITLE_ROWS):
            if {"path", "label"} <= set(columns := _columns(header)):
                if twice := {name for name in columns if name and columns.count(name) > 1}:
                    raise ValueError(f"expected one column for {twice.pop()}, got {header}")
                for row in rows:
                    if any(map(str.strip, row[len(header) :])):
                        raise ValueError(f"line {rows.line_num} has more cells than the header")
                    if any(map(str.strip, row)) and row != header:
                        yield rows.line_num, dict(zip(columns, map(str.strip, row), strict=False))
                return
    raise ValueError("expected a header with the columns path and label, found none")


def _columns(header: list[str]) -> list[str]:
    names = [re.sub(r"[\W_]", "", name.lower()) for name in header]
    # Beside a column "path", one named "video" is something else.
    meanings = {**COLUMNS, **{a: "" for a, own in COLUMNS.items() if a != own and own in names}}
    return [meanings.get(name, "") for name in names]


def _capture(cells: dict[str, str], manifest: Path, line: int) -> Capture:
    name, label = cells.get("path", ""), re.sub(r"[\W_]", "", cells.get("label", "").lower())
    if not name or "\0" in name:
        raise ValueError(f"expected a path on line {line}, got {name!r}")
    if label not in LIVE_FOLDERS | ATTACK_FOLDERS:
        hint = " Data sets disagree on what 0 and 1 mean." if label.isdigit() else ""
        raise ValueError(
            f"expected the label live or attack on line {line}, got {cells.get('label')!r}.{hint}"
        )
    words = {column: person(cells.get(column, "")) for column in set(COLUMNS.values())}
    if words["part"] not in ("", *PARTS):
        raise ValueError(
            f"expected the split train, validation or test on line {line}, got {cells['part']!r}"
        )
    live = label in LIVE_FOLDERS
    tags = {column: words[column] for column in ("subject", "session", "angle", "distance")}
    return Capture(
        manifest.parent / name.replace("\\", "/"),
        live,
        camera=words["camera"] or manifest.stem,
        kind="" if live else words["kind"] or label * (label in KINDS),
        part=PARTS.get(words["part"], ""),
        rotation=None,
        **tags,
    )
