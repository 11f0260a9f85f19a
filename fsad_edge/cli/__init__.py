"""The `fsad` command."""

import io
import sys
import warnings
from typing import Any

import click

from fsad_edge import DeviceError, __version__
from fsad_edge.cli.bench import bench
from fsad_edge.cli.capture import capture
from fsad_edge.cli.check import check
from fsad_edge.cli.errors import Failure
from fsad_edge.cli.evaluate import evaluate, matrix
from fsad_edge.cli.exporting import export
from fsad_edge.cli.importing import import_
from fsad_edge.cli.info import info
from fsad_edge.cli.live import live
from fsad_edge.cli.train import train
from fsad_edge.cli.tuning import adapt, calibrate


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when a reader such as `head` has had enough
        except (DeviceError, OSError, ValueError) as error:
            raise Failure(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="fsad")
def main() -> None:
    """Tell live faces from prints and screens."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every code page has every name
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"


for command in (
    adapt,
    bench,
    calibrate,
    capture,
    check,
    evaluate,
    export,
    import_,
    info,
    live,
    matrix,
    train,
):
    main.add_command(command)
