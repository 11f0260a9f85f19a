"""`fsad export`."""

from pathlib import Path

import click

from fsad_edge.cli.errors import needing_extra
from fsad_edge.cli.options import overwrite_option
from fsad_edge.files import refuse_existing
from fsad_edge.liveness import DEFAULT_MODEL, LivenessModel
from fsad_edge.model_file import PRECISIONS


@click.command()
@click.argument("model", type=Path, default=DEFAULT_MODEL)
@click.option("--precision", type=click.Choice(PRECISIONS), help="Write a model file in this.")
@click.option("--data", type=Path, help="A folder with faces, to calibrate and compare on.")
@click.option(
    "--max-flips",
    type=click.FloatRange(0, 1),
    default=0.02,
    show_default=True,
    help="The share of verdicts that may change.",
)
@click.option("--out", type=Path, help="The model file.  [default: NAME-PRECISION.onnx]")
@overwrite_option
@click.option("--tensorrt", is_flag=True, help="Build this GPU's engine, and keep it in the cache.")
def export(
    model: Path,
    precision: str | None,
    data: Path | None,
    max_flips: float,
    out: Path | None,
    overwrite: bool,
    tensorrt: bool,
) -> None:
    """Convert MODEL, by default the embedded one, to another precision, for TensorRT, or both."""
    if not precision and (out or data or not tensorrt):
        raise click.UsageError("give --precision, or --tensorrt alone")
    if precision:
        out = out or Path(f"{model.stem}-{precision}.onnx")
        refuse_existing(out, overwrite)
        with needing_extra("export"):
            from fsad_edge.export import conversion
        for line in conversion.export(model, precision, data, max_flips, out):
            click.echo(line)
        click.echo(f"wrote {out}")
    if tensorrt:
        network = LivenessModel(out or model, device="tensorrt").network
        click.echo(f"the engine is in {vars(network)['engine_file']}")
