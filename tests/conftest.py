import pytest

import samples
from fsad_edge import Detector


@pytest.fixture(scope="session")
def detector():
    return Detector()


@pytest.fixture
def portrait():
    return samples.portrait()


@pytest.fixture
def mean_model(tmp_path):
    return samples.write_mean_model(tmp_path / "mean.onnx")
