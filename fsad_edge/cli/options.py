"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from fsad_edge import Detector
from fsad_edge.backends import DEVICES
from fsad_edge.finders.faces import DEFAULT_FACE
from fsad_edge.liveness import DEFAULT_MODEL

DEVICE = click.Choice([*DEVICES, "auto"])

finder_option = click.option(
    "--finder", help="A face finder's folder, a YuNet file, mtcnn or dlib.  [default: embedded]"
)
model_option = click.option(
    "--model", type=Path, default=DEFAULT_MODEL, help="A model file.  [default: embedded]"
)
overwrite_option = click.option("--overwrite", is_flag=True, help="Replace --out if it exists.")


def with_detector(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options of `Detector`, and passes the command one as `detector`."""

    @model_option
    @finder_option
    @click.option("--device", type=DEVICE, default="cpu", show_default=True)
    @click.option("--threads", default=1, show_default=True, help="Within one check.")
    @click.option("--threshold", type=float, help="The lowest live score.  [default: the model's]")
    @click.option(
        "--min-face",
        default=DEFAULT_FACE,
        show_default=True,
        help="The smallest face to look for, as a share of the picture's long side.",
    )
    @wraps(command)
    def run(**options: Any) -> None:
        names = "model", "finder", "device", "threads", "threshold", "min_face"
        settings = {name: options.pop(name) for name in names}
        detector = Detector(**settings)
        if settings["device"] == "auto":
            click.echo(f"running on {detector.device}", err=True)
        command(detector=detector, **options)

    return run
