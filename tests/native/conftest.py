import pytest

from fsad_edge import _native, ops


@pytest.fixture(scope="module", params=ops.instruction_sets())
def isa(request):
    """Run a module's tests on each instruction set in turn."""
    before = ops.instruction_set()
    _native.use_instruction_set(request.param)
    yield request.param
    _native.use_instruction_set(before)
