"""`fsad bench`."""

import json
import re
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from fsad_edge.bench import display, runner
from fsad_edge.bench.frames import FORMATS
from fsad_edge.cli.errors import Failure, needing_extra
from fsad_edge.cli.options import DEVICE, finder_option
from fsad_edge.files import refuse_existing, write_atomically
from fsad_edge.inputs import as_frame
from fsad_edge.liveness import DEFAULT_MODEL
from fsad_edge.model_file import PRECISIONS

COUNT = click.IntRange(1, 256)


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d+)x(\d+)", text.lower())
    if not match or not all(
        32 <= int(side) <= 8192 and int(side) % 2 == 0 for side in match.groups()
    ):
        raise ValueError(f"expected even sides from 32 to 8192, such as 640x480, got {text}")
    return int(match[1]), int(match[2])


@click.command(context_settings={"show_default": True})
@click.argument("picture", type=Path, default=runner.SAMPLE)
@click.option("--model", "models", type=Path, multiple=True, help="[default: embedded]")
@click.option(
    "--precision",
    "precisions",
    type=click.Choice(PRECISIONS),
    multiple=True,
    help="[default: the model's]",
)
@click.option("--device", "devices", type=DEVICE, multiple=True, default=["cpu"])
@click.option("--threads", type=COUNT, multiple=True, default=[1], help="Within one check.")
@click.option(
    "--callers",
    type=COUNT,
    multiple=True,
    default=[1],
    help="Threads that check at once, for the throughput.",
)
@click.option("--size", "sizes", type=_size, metavar="WxH", multiple=True, default=["640x480"])
@click.option("--format", "formats", type=click.Choice(FORMATS), multiple=True, default=["bgr"])
@finder_option
@click.option("--seconds", type=click.FloatRange(0, 3600), default=1.0, help="For each timing.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--plot", type=Path, help="Also draw the rows, as a .png or .svg file.")
@click.option("--overwrite", is_flag=True, help="Replace the plot if it exists.")
def bench(
    picture: Path,
    models: tuple[Path, ...],
    precisions: tuple[str, ...],
    as_json: bool,
    plot: Path | None,
    overwrite: bool,
    **settings: Any,
) -> None:
    """Time checks of PICTURE, or of a sample. Repeat the first seven options to compare values."""
    if plot:
        if plot.suffix.lower() not in (".png", ".svg"):
            raise click.UsageError(f"expected --plot to end in .png or .svg, got {plot}")
        refuse_existing(plot, overwrite)
        with needing_extra("report"):
            import_module("matplotlib")
    grid = runner.Grid(models or [DEFAULT_MODEL], precisions or [None], **settings)
    with tempfile.TemporaryDirectory() as scratch, needing_extra("export"):
        rows = list(runner.rows(grid, as_frame(picture), Path(scratch)))
    machine, timed = runner.machine(), [row for row in rows if "error" not in row]
    if as_json:
        click.echo(json.dumps({"machine": machine, "rows": rows}))
    elif timed:
        named = ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in machine.items())
        click.echo(f"{named}\n\n{display.table(timed)}")
    if plot and timed:
        write_atomically(plot, display.plot(timed, machine["processor"], plot.suffix.lower()[1:]))
    if failed := [row for row in rows if "error" in row]:
        lines = (
            f"{r['model']} {r['precision']} {r.get('device', '')}: {r['error']}" for r in failed
        )
        raise Failure("\n".join(dict.fromkeys(lines)))
