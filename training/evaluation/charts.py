"""ROC, DET and score histograms, as SVG."""

import io
from statistics import NormalDist

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fsad_edge.metrics import Numbers, Trials

LIVE, ATTACK = "#1a7f64", "#c2410c"
DET_TICKS = 0.001, 0.01, 0.05, 0.2, 0.5, 0.8


def charts(trials: Trials, threshold: float) -> dict[str, bytes]:
    """By title. With one class, there is only the histogram."""
    rates, drawn = trials.rates(threshold), {}
    if curve := trials.curve():
        roc = drawn["ROC"] = _axes("Attacks accepted", "Live faces accepted")
        roc.plot(curve.far, 1 - curve.frr, color=LIVE)
        roc.plot(rates["far"], 1 - rates["frr"], "ko", label="threshold")
        roc.legend(loc="lower right")
        det = drawn["DET"] = _axes("Attacks accepted, %", "Live faces rejected, %")
        det.plot(_deviates(curve.far), _deviates(curve.frr), color=LIVE)
        det.plot(*_deviates(np.array([rates["far"], rates["frr"]])), "ko", label="threshold")
        ticks, labels = _deviates(np.array(DET_TICKS)), [f"{100 * tick:g}" for tick in DET_TICKS]
        limits = ticks[0] - 0.35, ticks[-1]
        det.set(xticks=ticks, yticks=ticks, xticklabels=labels, yticklabels=labels)
        det.set(xlim=limits, ylim=limits)
        det.legend()
    histogram = drawn["Scores"] = _axes("Live score", "Frames")
    for label, color, among in (("live", LIVE, trials.live), ("attack", ATTACK, ~trials.live)):
        scores = trials.scores[among & ~trials.abstains]
        histogram.hist(scores, 40, range=(0, 1), color=color, alpha=0.65, label=label)
    histogram.axvline(threshold, color="black", label="threshold")
    histogram.set_yscale("symlog")
    histogram.legend()
    return {title: _svg(axes) for title, axes in drawn.items()}


def _axes(across: str, up: str) -> Axes:
    axes = Figure((3.8, 3.4), layout="constrained").subplots()
    axes.set(xlabel=across, ylabel=up)
    axes.grid(alpha=0.3)
    return axes


def _deviates(rates: Numbers) -> Numbers:
    """A rate of 0 lies just outside the first tick."""
    return np.array([NormalDist().inv_cdf(rate) for rate in rates.clip(5e-4, 1 - 5e-4).tolist()])


def _svg(axes: Axes) -> bytes:
    figure = axes.figure
    assert isinstance(figure, Figure)
    figure.savefig(buffer := io.BytesIO(), format="svg", metadata={"Date": None})
    return buffer.getvalue()
