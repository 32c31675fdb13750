"""PyTorch and CuPy. These skip where the library, or a GPU, is missing."""

from types import SimpleNamespace

import gapless
import numpy as np
import pytest
import scipy.sparse
from samples import assert_filled, low_rank

BUSY_CYCLES = 500_000_000


def torch_kind(torch, device):
    return SimpleNamespace(
        there=lambda array: torch.tensor(array, device=device),
        back=lambda own: own.cpu().numpy(),
        sparse=lambda array: torch.from_numpy(array).to(device).to_sparse_coo(),
        stall=lambda: torch.cuda._sleep(BUSY_CYCLES) if device == "cuda" else None,
        is_gpu=device == "cuda",
    )


def cupy_kind(cupy):
    wait = f"for (long long end = clock64() + {BUSY_CYCLES}; clock64() < end;);"
    kernel = cupy.RawKernel(f'extern "C" __global__ void stall() {{ {wait} }}', "stall")
    sparse = pytest.importorskip("cupyx.scipy.sparse")
    return SimpleNamespace(
        there=cupy.asarray,
        back=cupy.asnumpy,
        sparse=lambda array: sparse.csr_matrix(scipy.sparse.csr_matrix(array)),
        stall=lambda: kernel((1,), (1,), ()),
        is_gpu=True,
    )


@pytest.fixture(params=["torch-cpu", "torch-cuda", "cupy-cuda"])
def kind(request):
    """Work goes to a stream of its own, which `stall` keeps busy for a while."""
    name, device = request.param.split("-")
    library = pytest.importorskip(name)
    if device == "cuda" and not gapless.devices().summary["gpus"]:
        pytest.skip("no GPU")
    if name == "cupy":
        with library.cuda.Stream(non_blocking=True):
            yield cupy_kind(library)
        return
    with library.cuda.stream(library.cuda.Stream() if device == "cuda" else None):
        yield torch_kind(library, device)


def assert_alike(result, given):
    assert (type(result), result.dtype, result.device) == (type(given), given.dtype, given.device)


def test_the_same_kind_comes_out_on_the_same_device(kind):
    truth, holed = (table.astype(np.float32) for table in low_rank())
    given = 2 * kind.there(holed).T
    for filled in (gapless.fill(given), gapless.Imputer().fit(given).transform(given)):
        assert_alike(filled, given)
        assert_filled(kind.back(filled).T, 2 * holed, 2 * truth)
    np.testing.assert_array_equal(kind.back(given).T, 2 * holed)


@pytest.mark.parametrize("options", [{}, {"time_axis": 1}, {"device": "cpu"}])
def test_a_small_table_gets_the_fills_that_numpy_gets(kind, options):
    holed = low_rank()[1]
    for array in (holed, holed[:, 0].copy()):
        filled = kind.back(gapless.fill(kind.there(array), **options))
        np.testing.assert_array_equal(filled, gapless.fill(array, **options))


def test_intervals_come_in_the_same_kind(kind):
    given = kind.there(low_rank()[1])
    result = gapless.fill(given, level=0.9)
    assert_alike(result.lower, given)
    assert (result.lower <= result.filled).all()


@pytest.mark.parametrize("precision", [np.float32, np.float64])
def test_a_large_table_is_filled_after_its_stream_has_made_it(kind, precision):
    random = np.random.default_rng(0)
    truth = (random.normal(size=(2500, 5)) @ random.normal(size=(5, 2001))).astype(precision)
    holed = np.where(random.random(truth.shape) < 0.5, truth, np.nan)
    given = kind.there(holed)
    kind.stall()
    given *= 2
    result = gapless.fill(given, rank=5, details=True)
    assert_alike(result.filled, given)
    assert ("GPU" in result.summary["format"]) == kind.is_gpu
    filled = kind.back(result.filled)
    assert np.abs(filled - 2 * truth).mean() < 1e-2
    np.testing.assert_array_equal(filled[holed == truth], 2 * truth[holed == truth])


@pytest.mark.parametrize("precision", [np.float32, np.float64, np.int64, np.int32])
@pytest.mark.parametrize("sources", [1001, 2**22 + 3])
def test_values_are_mapped_after_their_stream_has_made_them(kind, precision, sources):
    random = np.random.default_rng(0)
    targets = random.integers(0, 500, sources)
    mapping = gapless.Mapping(kind.there(targets), 500)
    values = random.integers(0, 9, (2, sources + 1)).astype(precision)
    given = kind.there(values)
    # One view is not aligned, and the other not contiguous.
    for view in (np.s_[0, 1:], np.s_[:, 1:]):
        mapping(given[view])
        kind.stall()
        given += 1
        values += 1
        sums = mapping(given[view])
        assert sums.device == given.device
        expected = np.apply_along_axis(lambda row: np.bincount(targets, row, 500), -1, values[view])
        np.testing.assert_array_equal(kind.back(sums), expected)


@pytest.mark.parametrize("colours", [(), (3,)])
def test_frames_are_separated_as_those_of_numpy_are(kind, colours):
    frames = np.random.default_rng(0).integers(90, 96, (60, 48, 65, *colours), np.uint8)
    for at, frame in enumerate(frames):
        frame[10:20, at : at + 6] = 250
    frames[40:, :, ::2] //= 4
    expected = gapless.separate(frames, device="cuda" if kind.is_gpu else "cpu")
    given = kind.there(frames - 1)
    kind.stall()
    given += 1
    result = gapless.separate(given)
    assert result.summary == expected.summary
    for part in ("background", "foreground", "mask"):
        assert_alike(getattr(result, part), given)
        np.testing.assert_array_equal(kind.back(getattr(result, part)), getattr(expected, part))


def test_sparse_arrays_are_read_as_those_of_scipy(kind):
    cells = np.nan_to_num(low_rank()[1])
    matrix = scipy.sparse.csr_array(cells)
    assert repr(dict(gapless.features(kind.sparse(cells)))) == repr(dict(gapless.features(matrix)))
    np.testing.assert_array_equal(gapless.fill(kind.sparse(cells)), gapless.fill(matrix))


def test_what_is_no_table_is_refused(kind):
    for shape in ((0, 3), (2, 2, 2)):
        with pytest.raises(gapless.InputError):
            gapless.fill(kind.there(np.ones(shape)))
    with pytest.raises(gapless.InputError, match="too large"):
        gapless.fill(kind.there(np.array([[1, np.inf], [np.nan, 2]])))


def test_no_array_outlives_its_call():
    torch = pytest.importorskip("torch")
    if not gapless.devices().summary["gpus"]:
        pytest.skip("no GPU")
    given, mapping = torch.tensor(low_rank()[1], device="cuda"), gapless.Mapping([0] * 12, 1)
    before = torch.cuda.memory_allocated()
    gapless.fill(given, rank=2)
    mapping(given.T.contiguous().T)
    assert torch.cuda.memory_allocated() == before
