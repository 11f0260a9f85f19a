"""Protocols: which captures are trained on, which set the threshold, and which are tested."""

import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from fsad_edge import seen
from fsad_edge.captures import PARTS, TEST, TRAIN, VALIDATION, Capture
from fsad_edge.training.data import layouts
from fsad_edge.training.data.sets import DataSet

log = logging.getLogger(__name__)

T = TypeVar("T")
Shares = tuple[float, float]  # of validation, and of test

NAMES = ("auto", "official", "subjects", "devices", "blocks", "pr-fsad", "random")
SHOWN_GROUPS = 8
OULU = re.compile(r"oulu-([12])()|oulu-([34])\.([1-6])")
SHARES, PR_FSAD_SHARES, RANDOM_SHARES, SPARED = (
    (0.2, 0.2),
    (10 / 30, 13 / 30),
    (0.16, 0.2),
    (0.2, 0),
)
SCENARIOS: dict[str, Callable[[Capture], bool]] = {
    "top": lambda capture: capture.angle == "top",
    "middle": lambda capture: capture.angle == "middle",
    "bottom": lambda capture: capture.angle == "bottom",
    "near": lambda capture: capture.distance == "near",
    "distant": lambda capture: capture.distance == "distant",
    "print": lambda capture: capture.live or capture.kind in ("print", "cut print", "paper"),
    "replay": lambda capture: capture.live or capture.kind in ("replay", "screen", "video"),
    "all": lambda capture: True,
}


@dataclass(frozen=True)
class Protocol:
    name: str = "auto"
    seed: int = 0
    limit: int | None = None
    scenario: str = "all"
    frontal: bool = False  # learn from the middle angle alone
    validate: tuple[str, ...] = ()  # cameras

    def __post_init__(self) -> None:
        if self.name not in NAMES and not OULU.fullmatch(self.name):
            raise ValueError(
                f"expected a protocol among {', '.join(NAMES)}, oulu-1, oulu-2 and oulu-3.1 to "
                f"oulu-4.6, got {self.name!r}"
            )
        if self.validate and self.name != "auto":
            raise ValueError("expected either a protocol or cameras to validate on, got both")


@dataclass
class Split:
    names: list[str] = field(default_factory=list)  # of the protocols that made it
    train: list[Capture] = field(default_factory=list)
    validation: list[Capture] = field(default_factory=list)
    test: list[Capture] = field(default_factory=list)
    learnt: set[bytes] = field(default_factory=set)  # fingerprints of all but the test part
    ignored: list[Path] = field(default_factory=list)

    def __str__(self) -> str:
        lines = [f"split by {', '.join(dict.fromkeys(self.names))}"]
        for part in (TRAIN, VALIDATION, TEST):
            captures = getattr(self, part)
            groups = sorted({capture.subject or capture.camera for capture in captures})
            shown = ", ".join(groups[:SHOWN_GROUPS]) + ", ..." * (len(groups) > SHOWN_GROUPS)
            lines.append(f"  {part:11}{len(captures):7} files  {shown}")
        return "\n".join(lines)


def split(sets: Sequence[DataSet], protocol: Protocol, dealt_by: str | None = None) -> Split:
    """Each public set is split on its own. No file, and by default no person, may be on two sides.

    `dealt_by` names the protocol that has given the captures their parts already.
    """
    cameras = {capture.camera for data in sets for capture in data.captures}
    if unknown := sorted(set(protocol.validate) - cameras):
        raise ValueError(f"expected cameras among {sorted(cameras)} to validate on, got {unknown}")
    whole, files = Split(), {}
    for data in sets if dealt_by else _joined(sets):
        whole.ignored += data.ignored
        name, captures = (dealt_by, data.captures) if dealt_by else assigned(data, protocol)
        whole.names.append(name)
        if not shares_people(name, data):
            _refuse_shared((capture.subject, capture) for capture in captures)
        for capture in captures:
            if protocol.frontal and capture.part != TEST and capture.angle != "middle":
                continue
            getattr(whole, capture.part).append(capture)
            files[capture] = seen.of_file(capture.path)
            if capture.part != TEST and capture.subject:
                whole.learnt.add(seen.of_person(data.layout, capture.subject))
    _refuse_shared((fingerprint, capture) for capture, fingerprint in files.items())
    whole.learnt.update(mark for capture, mark in files.items() if mark and capture.part != TEST)
    require_both(whole.train, "train on")
    require_both(whole.validation, "validate on")
    return whole


def _joined(sets: Sequence[DataSet]) -> list[DataSet]:
    """A user's own folders may show the same people, so they are split as one."""
    own = [data for data in sets if not data.layout]
    if len(own) < 2:
        return list(sets)
    parts = [PARTS.get(data.root.resolve().stem.lower(), TRAIN) for data in own]
    is_split = set(parts) != {TRAIN} or any(c.part for data in own for c in data.captures)
    captures = {
        capture.path.absolute(): replace(capture, part=capture.part or part * is_split)
        for data, part in zip(own, parts, strict=True)
        for capture in data.captures
    }
    return [DataSet(own[0].root, list(captures.values())), *(data for data in sets if data.layout)]


def assigned(data: DataSet, protocol: Protocol) -> tuple[str, list[Capture]]:
    """The name of the protocol that was used, and the captures in use, each with its part."""
    name = _chosen(data, protocol)
    random = np.random.default_rng(protocol.seed)
    captures = limited(data.captures, protocol.limit)
    if oulu := OULU.fullmatch(name):
        parts = layouts.oulu_parts(
            data.root, *(group for group in oulu.groups() if group is not None)
        )
        captures = [replace(c, part=parts[c.path.stem]) for c in captures if c.path.stem in parts]
    elif name == "cameras":
        captures = [
            replace(c, part=VALIDATION if c.camera in protocol.validate else TRAIN)
            for c in captures
            if c.part != TEST
        ]
    elif name == "official":
        captures = _official(data, captures, random)
    elif name == "blocks":
        captures = _by_blocks(captures, SHARES)
    elif name == "random":
        captures = _by_groups(captures, lambda c: str(c.path), RANDOM_SHARES, random)
    elif name == "devices":
        captures = _by_groups(captures, lambda c: c.camera, SHARES, random)
    else:
        if unnamed := [capture.path for capture in captures if not capture.subject]:
            raise ValueError(f"expected a subject for each file, and {unnamed[0]} has none")
        shares = PR_FSAD_SHARES if name == "pr-fsad" else SHARES
        captures = _by_groups(captures, lambda c: c.subject, shares, random)
    # After the split, so that every scenario tests the same people.
    return name, [capture for capture in captures if SCENARIOS[protocol.scenario](capture)]


def shares_people(name: str, data: DataSet) -> bool:
    """Whether the protocol allows one person on two sides."""
    is_published = bool(data.layout) and name in ("official", "cameras")
    return is_published or name in ("random", "blocks")


def limited(captures: Sequence[Capture], limit: int | None) -> list[Capture]:
    """An even sample, half of it live where there are enough."""
    if limit is None or len(captures) <= limit:
        return list(captures)
    live, attacks = ([c for c in captures if c.live == wanted] for wanted in (True, False))
    live = evenly(live, max(limit // 2, limit - len(attacks)))
    return live + evenly(attacks, limit - len(live))


def evenly(items: Sequence[T], count: int) -> list[T]:
    count = min(count, len(items))
    return [items[index * len(items) // count] for index in range(count)]


def require_both(captures: Sequence[Capture], use: str) -> None:
    live = sum(capture.live for capture in captures)
    if live in (0, len(captures)):
        raise ValueError(
            f"expected both live faces and attacks to {use}, got {live} live and "
            f"{len(captures) - live} attacks. With too few people or cameras to spare one, "
            "--protocol blocks splits each folder instead"
        )


def _chosen(data: DataSet, protocol: Protocol) -> str:
    if protocol.validate:
        return "cameras"
    if protocol.name != "auto":
        return protocol.name
    if any(capture.part for capture in data.captures):
        return "official"
    if all(capture.subject for capture in data.captures):
        return "subjects"
    if len({capture.camera for capture in data.captures}) > 1:
        log.warning(
            "%s does not name each person, so it is split by camera. Anyone who is on two cameras "
            "may then be on both sides: put each in a folder inside the class folder",
            data.root,
        )
        return "devices"
    log.warning(
        "%s does not name each person, so each folder is cut into blocks. One person may then be "
        "on both sides, which flatters the figures: put each in a folder of their own",
        data.root,
    )
    return "blocks"


def _official(data: DataSet, captures: list[Capture], random: np.random.Generator) -> list[Capture]:
    """With no validation part of its own, a fifth of the training part stands in."""
    if loose := [capture.path for capture in captures if not capture.part]:
        raise ValueError(
            f"expected {data.root} to put every file in train, validation or test, and {loose[0]} "
            "is in none: move it, or choose another --protocol"
        )
    if any(capture.part == VALIDATION for capture in captures):
        return captures
    train, test = ([c for c in captures if c.part == part] for part in (TRAIN, TEST))
    if all(capture.subject for capture in train):
        return _by_groups(train, lambda capture: capture.subject, SPARED, random) + test
    return _by_blocks(train, SPARED) + test


def _by_groups(
    captures: list[Capture],
    key: Callable[[Capture], str],
    shares: Shares,
    random: np.random.Generator,
) -> list[Capture]:
    """Groups with both classes, and with each alone, are dealt out apart: every part gets some."""
    classes: dict[str, set[bool]] = defaultdict(set)
    for capture in captures:
        classes[key(capture)].add(capture.live)
    parts: dict[str, str] = {}
    for wanted in ({True, False}, {True}, {False}):
        groups = sorted(group for group in classes if classes[group] == wanted)
        shuffled = [groups[index] for index in random.permutation(len(groups))]
        parts.update(zip(shuffled, _dealt(len(groups), shares), strict=True))
    return [replace(capture, part=parts[key(capture)]) for capture in captures]


def _by_blocks(captures: list[Capture], shares: Shares) -> list[Capture]:
    """Neighbours in name order are often near duplicates, so they stay together."""
    folders: dict[object, list[Capture]] = defaultdict(list)
    for capture in captures:
        folders[capture.path.parent, capture.live].append(capture)
    return [
        replace(capture, part=part)
        for folder in folders.values()
        for capture, part in zip(folder, _dealt(len(folder), shares), strict=True)
    ]


def _dealt(count: int, shares: Shares) -> list[str]:
    validation = max(round(count * shares[0]), 1) if count > 1 else 0
    test = max(round(count * shares[1]), 1) if count > 2 and shares[1] else 0
    return [TRAIN] * (count - validation - test) + [VALIDATION] * validation + [TEST] * test


def _refuse_shared(marked: Iterable[tuple[str | bytes | None, Capture]]) -> None:
    firsts: dict[str | bytes, Capture] = {}
    for mark, capture in marked:
        if mark and (first := firsts.setdefault(mark, capture)).part != capture.part:
            is_person = isinstance(mark, str)
            raise ValueError(
                f"{first.path} ({first.part}) and {capture.path} ({capture.part}) "
                + (
                    f"show one person, {capture.subject!r}: use --protocol subjects"
                    if is_person
                    else "are identical: remove one"
                )
            )
