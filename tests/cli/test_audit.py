"""What `audit` says that a curious server recovers."""

from pathlib import Path

import numpy as np
import pytest
from tables import low_rank, with_holes, write_wide


@pytest.mark.parametrize("count", [4, 20, 100])
def test_the_projection_loses_only_the_span_of_the_vectors(gapless, count):
    np.save("x.npy", with_holes(low_rank(400, 400, 5), 0.5))
    told = gapless.json(f"audit x.npy --public-count {count} --key-file absent.key")
    expected = (1 - count / 200) ** 0.5
    assert told["correlation"] == pytest.approx(expected, abs=0.012 + 0.2 * (1 - expected))
    assert told["correlation_low"] < told["correlation"] < told["correlation_high"]
    assert told["key_is_throwaway"] and list(Path().iterdir()) == [Path("x.npy")]


def test_its_figures_are_those_of_the_real_upload(gapless):
    given = with_holes(low_rank(300, 41, 3) * np.logspace(0, 9, 41) + 5, 0.4)
    given[:, 0] = 3
    write_wide("data.csv", given, "id")
    vectors = np.random.default_rng(1).normal(size=(300, 6))
    np.save("public.npy", vectors)
    gapless("mask data.csv --key-file my.key --public public.npy -o masked.npy")
    uploaded, recovered = {}, {}
    for column, (truth, masked) in list(
        enumerate(zip(given.T, np.load("masked.npy").T, strict=True))
    )[1:]:
        known = truth == truth
        basis = np.c_[vectors[known], np.ones(known.sum())]
        rest = masked[known] - basis @ np.linalg.lstsq(basis, masked[known])[0]
        uploaded[f"s{column}"] = np.corrcoef(truth[known], masked[known])[0, 1]
        recovered[f"s{column}"] = np.corrcoef(truth[known], rest)[0, 1]

    told = gapless.json("audit data.csv --key-file my.key")
    assert told["audited_columns"] == 40
    assert told["correlation"] == pytest.approx(np.median([*recovered.values()]))
    assert told["upload_correlation"] == pytest.approx(np.median([*uploaded.values()]))
    assert told["most_exposed"][0]["column"] == max(recovered, key=recovered.get)
    assert told["weight_error"] < 0.3
    assert "almost as it is" in gapless("audit data.csv --key-file my.key").stdout


def test_a_table_with_nothing_to_judge_is_refused(gapless):
    np.save("x.npy", low_rank(5, 5, 2))
    assert "7 known cells" in gapless.refuses("audit x.npy")
