"""PyTorch and CuPy. These skip where the library, or a GPU, is missing."""

import gapless
import numpy as np
import pytest
from samples import assert_filled, low_rank


@pytest.fixture(params=["torch-cpu", "torch-cuda", "cupy-cuda"])
def kind(request):
    """The ways there and back, and a stream for the work."""
    name, device = request.param.split("-")
    library = pytest.importorskip(name)
    if device == "cuda" and not gapless.devices().summary["gpus"]:
        pytest.skip("no GPU")
    if name == "cupy":
        with library.cuda.Stream(non_blocking=True):
            yield library.asarray, library.asnumpy
        return
    with library.cuda.stream(library.cuda.Stream() if device == "cuda" else None):
        yield lambda array: library.from_numpy(array).to(device), lambda own: own.cpu().numpy()


def test_the_same_kind_comes_out_on_the_same_device(kind):
    there, back = kind
    truth, holed = (table.astype(np.float32) for table in low_rank())
    given = 2 * there(holed).T
    for filled in (gapless.fill(given), gapless.Imputer().fit(given).transform(given)):
        assert (type(filled), filled.dtype, filled.device) == (
            type(given),
            given.dtype,
            given.device,
        )
        assert_filled(back(filled).T, 2 * holed, 2 * truth)


def test_values_are_mapped(kind):
    there, back = kind
    values = there(np.array([1.0, 2, 4]))
    sums = gapless.Mapping(there(np.array([0, 0, 1])), 2)(values)
    assert sums.device == values.device
    assert back(sums).tolist() == [3, 4]
