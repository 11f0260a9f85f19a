"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from fsad_edge import Detector
from fsad_edge.finder import DEFAULT_FACE
from fsad_edge.liveness import DEFAULT_MODEL

model_option = click.option(
    "--model", type=Path, default=DEFAULT_MODEL, help="A model file.  [default: embedded]"
)
overwrite_option = click.option("--overwrite", is_flag=True, help="Replace --out if it exists.")


def with_detector(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options of `Detector`, and passes the command one as `detector`."""

    @model_option
    @click.option("--finder", type=Path, help="A face finder's folder.  [default: embedded]")
    @click.option("--threshold", type=float, help="The lowest live score.  [default: the model's]")
    @click.option(
        "--min-face",
        default=DEFAULT_FACE,
        show_default=True,
        help="The smallest face to look for, as a share of the picture's long side.",
    )
    @wraps(command)
    def run(
        model: Path, finder: Path | None, threshold: float | None, min_face: float, **others: Any
    ) -> None:
        detector = Detector(model, finder=finder, threshold=threshold, min_face=min_face)
        command(detector=detector, **others)

    return run
