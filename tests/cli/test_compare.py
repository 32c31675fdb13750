import numpy as np
from tables import low_rank, with_holes, write


def test_every_method_is_scored_on_a_time_series(gapless):
    gapless("generate traffic --rows 1152 --columns 12 -o x.csv")
    told = gapless.json("compare x.csv --effort fast")
    errors = {score["method"]: score["nmae"] for score in told["methods"]}
    assert {"interpolate", "als", "seasonal", "tensor", "gaussian", "auto"} <= errors.keys()
    assert {"sgd", "lsh-sgd", "srmf", "nmf", "lmafit", "svt"} <= errors.keys()
    for score in told["methods"]:
        assert score["nmae"] / 2 < score["unsampled_error"] < 4 * score["nmae"]
    sampled = {score["method"]: score["sampled_error"] for score in told["methods"]}
    assert sampled["interpolate"] is None and 0 < sampled["als"] < 0.1
    assert errors["auto"] < errors["interpolate"] == told["baseline_nmae"]
    assert (told["rows"], told["period"]) == (1152, 288)
    table = gapless("compare x.csv --effort fast").stdout
    assert all(method in table for method in errors)


def test_a_plain_matrix_is_compared_with_its_column_means(gapless):
    np.save("x.npy", with_holes(low_rank(60, 40, 2), 0.3))
    told = gapless.json("compare x.npy")
    assert told["baseline"] == "column mean"
    assert all(score["nmae"] < 0.2 * told["baseline_nmae"] for score in told["methods"])
    assert "nmf" not in [score["method"] for score in told["methods"]]
    assert "column mean" in gapless("compare x.npy").stdout


def test_a_table_with_no_cell_to_spare_is_refused(gapless):
    write("x.csv", "step,a", "0,1", "1,")
    assert "x.csv" in gapless.refuses("compare x.csv --report page.html")
