"""Timings as a Markdown table and as a plot."""

import io
from collections.abc import Sequence

from fsad_edge.bench.runner import Row

SETTINGS = ("model", "precision", "device", "threads", "callers", "size", "format")
STAGES = ("find", "gates", "views", "model")
FIGURES = {
    "p50_ms": ("p50 ms", ".2f"),
    "p95_ms": ("p95", ".2f"),
    "p99_ms": ("p99", ".2f"),
    "checks_per_second": ("checks/s", ".0f"),
    "cold_start_ms": ("cold ms", ".0f"),
    "peak_megabytes": ("peak MB", ".0f"),
}


def table(rows: Sequence[Row]) -> str:
    head = [*SETTINGS, *(title for title, _ in FIGURES.values()), *(f"{s} ms" for s in STAGES)]
    lines = [head, ["---"] * len(head)] + [
        [
            *(str(row[name]) for name in SETTINGS),
            *("" if row[n] is None else format(row[n], form) for n, (_, form) in FIGURES.items()),
            *(f"{row['stages_ms'][stage]:.2f}" for stage in STAGES),
        ]
        for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def plot(rows: Sequence[Row], title: str, kind: str) -> bytes:
    """A bar of stages for each row, with marks at the whole check's percentiles."""
    from matplotlib.figure import Figure

    figure = Figure((9, 1.6 + 0.35 * len(rows)), layout="constrained")
    axes, places, lefts = figure.subplots(), range(len(rows)), [0.0] * len(rows)
    for stage in STAGES:
        times = [row["stages_ms"][stage] for row in rows]
        axes.barh(places, times, 0.7, lefts, label=stage)
        lefts = [left + time for left, time in zip(lefts, times, strict=True)]
    for share, marker in ((50, "o"), (95, "|"), (99, "x")):
        axes.plot([row[f"p{share}_ms"] for row in rows], places, f"k{marker}", label=f"p{share}")
    varied = [name for name in SETTINGS if len({row[name] for row in rows}) > 1] or ["model"]
    labels = [", ".join(_word(name, row[name]) for name in varied) for row in rows]
    axes.set_yticks(places, labels, parse_math=False)
    axes.set_title(title, parse_math=False)
    axes.set(xlabel="Milliseconds for one check", xlim=(0, None))
    axes.invert_yaxis()
    figure.legend(loc="outside lower center", ncols=7)
    figure.savefig(buffer := io.BytesIO(), format=kind)
    return buffer.getvalue()


def _word(setting: str, value: object) -> str:
    return f"{setting} {value}" if isinstance(value, int) else str(value)
