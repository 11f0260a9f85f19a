import numpy as np
import pytest

pytest.importorskip("lightning", reason="needs the train extra")

import torch

from fsad_edge.training import fitting
from fsad_edge.training.fitting import Schedule, Stopping
from fsad_edge.training.run import Run


def examples(random):
    while True:
        yield {"x": np.ones(1, np.float32)}


def climb(work, schedule, *, recipe="", dies_at=None, best_at=None, mixed=None):
    """Fits one weight that every step raises. Gives it, and the weights that each step met."""
    network, met = torch.nn.Linear(1, 1, bias=False), []
    network.weight.data.zero_()

    def losses(network, batch):
        if not network.training:
            return {"loss": (network.weight.sum() - best_at).abs()}
        if len(met) == dies_at:
            raise MemoryError
        output = network(batch["x"])
        assert (output.dtype == torch.bfloat16) == bool(mixed)
        met.append(network.weight.item())
        return {"loss": -output.float().mean()}

    stopping = best_at and Stopping([next(examples(None))], epoch_steps=2, patience=2)
    run = Run(work, mixed_precision=mixed or False)
    fitting.fit(
        network, losses, examples, run, schedule, name="n", recipe=recipe, stopping=stopping
    )
    return network.weight.item(), met


def test_a_killed_run_resumes_and_another_recipe_does_not(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "CHECKPOINT_STEPS", 2)
    schedule = Schedule(7, 2, 0.1)
    with pytest.raises(MemoryError):
        climb(tmp_path, schedule, dies_at=5)
    (resumed, rest), (whole, steps) = (climb(tmp_path, schedule, recipe=r) for r in ("", "other"))
    assert (len(rest), len(steps)) == (3, 7)
    assert resumed == pytest.approx(whole)


def test_early_stopping_keeps_the_best_epoch_also_after_a_kill(tmp_path):
    schedule = Schedule(40, 2, 0.1, plain=True)
    weight, met = climb(tmp_path / "a", schedule, best_at=1.0)
    assert (len(met), weight) == (8, met[4])
    assert climb(tmp_path / "a", schedule, best_at=1.0) == (weight, [])
    with pytest.raises(MemoryError):
        climb(tmp_path / "b", schedule, best_at=1.0, dies_at=5)
    assert climb(tmp_path / "b", schedule, best_at=1.0) == (weight, met[4:])


def test_averaging_ends_with_the_mean_of_the_later_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "AVERAGING_STEPS", 2)
    last, met = climb(tmp_path, Schedule(10, 2, 0.1))
    for _ in range(2):  # the second run only loads the first
        averaged, _ = climb(tmp_path, Schedule(10, 2, 0.1, average=True))
        assert averaged == pytest.approx(np.mean([met[4], met[6], met[8], last]))


def test_mixed_precision(tmp_path):
    assert climb(tmp_path, Schedule(3, 2, 0.1), mixed=True)[0] > 0
