"""`fsad calibrate` and `fsad adapt`."""

from collections.abc import Iterable
from pathlib import Path

import click

from fsad_edge.captures import captures_in
from fsad_edge.cli.errors import needing_extra
from fsad_edge.cli.options import model_option, overwrite_option
from fsad_edge.files import MEDIA_SUFFIXES, refuse_existing

data_argument = click.argument("data", type=Path)


@click.command()
@data_argument
@click.option(
    "--apcer",
    default=0.01,
    show_default=True,
    help="The share of attacks that may pass.",
)
@click.option("--allow-lower", is_flag=True, help="Let the threshold fall below the model's.")
@model_option
@click.option("--out", type=Path, default="calibrated.onnx", show_default=True)
@overwrite_option
def calibrate(
    data: Path, apcer: float, allow_lower: bool, model: Path, out: Path, overwrite: bool
) -> None:
    """Set the threshold on a site's pictures and videos, in DATA/live and DATA/attack."""
    refuse_existing(out, overwrite)
    with needing_extra("export"):
        from fsad_edge.export.site import calibration
    captures = captures_in(data, MEDIA_SUFFIXES)
    _report(calibration.calibrate(captures, model, apcer, allow_lower, out), out)


@click.command()
@data_argument
@model_option
@click.option("--out", type=Path, default="adapted.onnx", show_default=True)
@overwrite_option
def adapt(data: Path, model: Path, out: Path, overwrite: bool) -> None:
    """Refit the last layer to a site's pictures and videos, in DATA/live and DATA/attack."""
    refuse_existing(out, overwrite)
    with needing_extra("export"):
        from fsad_edge.export.site import adaptation
    _report(adaptation.adapt(captures_in(data, MEDIA_SUFFIXES), model, out), out)


def _report(lines: Iterable[str], out: Path) -> None:
    for line in lines:
        click.echo(line)
    click.echo(f"wrote {out}")
