import gapless
import numpy as np
import pytest
import scipy.sparse
from samples import assert_filled, command, low_rank

pytestmark = pytest.mark.filterwarnings("ignore::gapless.DataWarning")


@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize("order", ["C", "F"])
def test_an_array_keeps_its_type_and_is_left_alone(kind, order):
    truth, holed = low_rank()
    given = np.array(holed, kind, order=order)
    given.flags.writeable = False
    filled = gapless.fill(given)
    assert filled.dtype == kind
    assert_filled(filled, given, truth)


def test_the_fills_are_those_of_the_command(tmp_path):
    holed = low_rank()[1]
    np.save(tmp_path / "in.npy", holed)
    command(f"fill {tmp_path}/in.npy -o {tmp_path}/out.npy --rank 3 --no-offsets --seed 5")
    filled = gapless.fill(holed, rank=3, no_offsets=True, seed=5)
    np.testing.assert_array_equal(filled, np.load(tmp_path / "out.npy"))


def test_vectors_lists_and_masks():
    line = {"method": "interpolate"}
    assert gapless.fill([1, None, 3, 4], **line).tolist() == [1, 2, 3, 4]
    assert gapless.fill(np.ma.masked_equal([1, -1, 3], -1), **line).tolist() == [1, 2, 3]
    assert gapless.fill(np.array([1, -1, 3]), missing=-1, **line).tolist() == [1, 2, 3]


@pytest.mark.parametrize("options", [{}, {"missing": [-1]}])
def test_time_may_run_along_the_columns(options):
    given = np.array([[1, np.nan, 3], [10, np.nan, 30]])
    filled = gapless.fill(given, time_axis=1, method="interpolate", **options)
    assert filled.tolist() == [[1, 2, 3], [10, 20, 30]]
    answers = gapless.fill(given, at=([1], [1]), time_axis=1, method="interpolate", **options)
    assert answers.value.tolist() == [20]
    answers = gapless.fill(given, at=([0], [2]), time_axis=1, method="interpolate", **options)
    assert answers.value.tolist() == [3]


@pytest.mark.parametrize("layout", ["coo", "csr", "csc"])
def test_the_absent_cells_of_a_sparse_matrix_are_its_holes(layout):
    truth, holed = low_rank()
    known = np.nonzero(~np.isnan(holed))
    matrix = scipy.sparse.coo_array((holed[known], known), holed.shape).asformat(layout)
    assert_filled(gapless.fill(matrix), holed, truth)
    holes = np.nonzero(np.isnan(holed))
    answers = gapless.fill(matrix, at=holes)
    assert set(answers.status) == {"filled"}
    np.testing.assert_allclose(answers.value, truth[holes], rtol=0.1)


def test_a_level_gives_bounds_and_the_error():
    holed = low_rank(300)[1] + np.random.default_rng(0).normal(0, 0.02, (300, 12))
    result = gapless.fill(holed, level=0.8)
    holes = np.isnan(holed)
    assert (result.lower[holes] < result.upper[holes]).all()
    assert ((result.lower <= result.filled) & (result.filled <= result.upper)).all()
    assert result.summary["filled"] == holes.sum()
    assert "NMAE" in repr(result)


def test_files_are_filled_too(tmp_path):
    truth, holed = low_rank()
    np.save(tmp_path / "in.npy", holed)
    assert_filled(gapless.fill(tmp_path / "in.npy"), holed, truth)
    assert gapless.fill(tmp_path / "in.npy", output=tmp_path / "a.npy").summary["rows"] == 60
    gapless.fill(holed, output=tmp_path / "b.npy")
    for name in ("a.npy", "b.npy"):
        assert_filled(np.load(tmp_path / name), holed, truth)


def test_compare_and_inspect():
    holed = low_rank()[1]
    assert gapless.inspect(holed).summary["holes"] == np.isnan(holed).sum()
    comparison = gapless.compare(holed, rank=2)
    assert comparison.scores.nmae["als"] < comparison.summary["baseline_nmae"] / 2
