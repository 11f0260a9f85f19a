"""`fsad check`."""

import json
import warnings
from collections.abc import Iterator
from pathlib import Path

import click
from PIL import Image

from fsad_edge import Detector, ModelError, Reason, Result, Verdict, annotate
from fsad_edge.cli.errors import Failure
from fsad_edge.cli.options import with_detector
from fsad_edge.files import (
    MEDIA_SUFFIXES,
    is_folder,
    is_video,
    pictures_in,
    real_path,
    refuse_existing,
    write_atomically,
)
from fsad_edge.inputs import as_frame
from fsad_edge.summary import summarize

MAX_PIXELS = 2**28  # 268 megapixels; the largest phone cameras save 200


@click.command()
@click.argument("paths", nargs=-1, required=True, type=Path)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
@click.option(
    "--annotate",
    "annotate_to",
    type=Path,
    help="Save pictures with box and verdict: a picture's name for one file, or a folder.",
)
@click.option("--overwrite", is_flag=True, help="Let --annotate replace files.")
@with_detector
@click.pass_context
def check(
    context: click.Context,
    paths: tuple[Path, ...],
    as_json: bool,
    annotate_to: Path | None,
    overwrite: bool,
    detector: Detector,
) -> None:
    """Judge the largest face in each picture or video. PATHS are files, or folders of them.

    Exits with 0 if every one is live, 1 if one is not, and 2 on an error.
    """
    Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2  # Pillow refuses twice this
    warnings.simplefilter("ignore", Image.DecompressionBombWarning)
    inputs = list(_expanded(paths))
    copies = _copy_paths(paths, inputs, annotate_to) if annotate_to else {}
    status = 0
    for path, _ in inputs:
        try:
            if is_folder(path):
                next(path.iterdir(), None)  # raises the cause, if the folder is locked
                raise FileNotFoundError(f"expected pictures or videos in {path}, found none")
            if is_video(path):
                result, frame = summarize(detector.stream(), path)
            else:
                result = detector.check(frame := as_frame(path))
        except ModelError:
            raise
        except (OSError, ValueError) as error:
            named = str(error) if path.name in str(error) else f"{path}: {error}"
            result = Result(Verdict.INCONCLUSIVE, reasons=(Reason.UNREADABLE,), error=named)
        if as_json:
            click.echo(json.dumps({"path": str(path), **result.to_dict()}))
        elif not result.error:
            click.echo(_line(path, result))
        problem = result.error
        if not problem and (copy := copies.pop(path, None)):
            try:
                refuse_existing(copy, overwrite)
                write_atomically(copy, annotate.annotated(frame, result, copy.suffix))
            except OSError as error:
                problem = str(error)
        if problem:
            Failure(problem).show()
        status = max(status, Failure.exit_code if problem else int(not result))
    context.exit(status)


def _line(path: Path, result: Result) -> str:
    name = click.format_filename(path)
    # A line break in a file's name must not be able to forge a verdict.
    shown = name if name.isprintable() else repr(name)
    return "  ".join([f"{shown}: {annotate.caption(result)}", *(r.hint for r in result.reasons)])


def _expanded(paths: tuple[Path, ...]) -> Iterator[tuple[Path, Path]]:
    """Each picture with the name of its annotated copy. An empty folder stands for itself."""
    for path in paths:
        found = list(pictures_in(path, MEDIA_SUFFIXES)) if is_folder(path) else []
        top = Path(real_path(path).name if len(paths) > 1 else "")
        yield from [(p, top / p.relative_to(path)) for p in found] or [(path, Path(path.name))]


def _copy_paths(
    paths: tuple[Path, ...], inputs: list[tuple[Path, Path]], target: Path
) -> dict[Path, Path]:
    if target.suffix.lower() in MEDIA_SUFFIXES and not is_folder(target):
        if target.suffix.lower() not in annotate.FORMATS:
            raise ValueError(
                f"expected --annotate to end in {', '.join(annotate.FORMATS)}, got {target}"
            )
        if len(paths) > 1 or is_folder(paths[0]):
            raise ValueError(
                f"expected --annotate to name a folder for many pictures, got {target}"
            )
        copies = {paths[0]: target}
    else:
        copies, taken = {}, set()
        for path, name in dict(inputs).items():
            stem = name.stem if name.suffix.lower() in annotate.FORMATS else name.name
            suffix = name.name.removeprefix(stem) or ".jpg"
            copy, number = target / name.parent / f"{stem}{suffix}", 1
            while copy in taken:
                number += 1
                copy = copy.with_name(f"{stem}-{number}{suffix}")
            copies[path] = copy
            taken.add(copy)
    originals = {real_path(path) for path, _ in inputs}
    for copy in copies.values():
        if real_path(copy) in originals:
            raise ValueError(f"--annotate would draw over {copy}, an input: choose another place")
    return copies
