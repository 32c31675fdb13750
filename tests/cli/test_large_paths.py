"""A cap, a checkpoint or more ranks change a fill no more than they must, and never in silence."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from large_tables import noisy_matrix, under_mpi
from tables import low_rank, with_holes

FILL = "fill x.npy --effort fast --device cpu"


def clusters(count, rows, columns):
    """The truth, and the same with holes: groups of rows, each of rank 2 around its own centre."""
    random = np.random.default_rng(6)
    groups = [
        random.normal(size=(rows // count, 2)) @ random.normal(size=(2, columns))
        + 8 * random.normal(size=columns)
        for _ in range(count)
    ]
    truth = random.permutation(np.vstack(groups))
    return truth, with_holes(truth + random.normal(scale=0.05, size=truth.shape), 0.4)


def rmse(name, truth):
    return np.sqrt(np.mean((np.load(name) - truth) ** 2))


def on_two_processes(gapless, line):
    command = under_mpi(gapless, 2, f"{line} --json")
    return json.loads(subprocess.run(command, capture_output=True, check=True, timeout=120).stdout)


def test_the_first_plan_says_what_it_assumes(gapless):
    np.save("x.npy", noisy_matrix())
    line = f"{FILL} -o y.npy --memory 2M"
    first, *later = gapless(line).stderr.splitlines()
    assert first.startswith("gapless: plan: ")
    assert "assumes a rank" in first
    assert not any("assumes" in text for text in later)
    assert "assumes" not in gapless(f"{line} --rank 3").stderr
    assert "assumes the fewest parts" in gapless(f"{line} --rank 3 --partition even").stderr


@pytest.mark.parametrize("options", ["--checkpoint run", "--memory 2M"])
def test_a_dense_table_is_fitted_by_descent(gapless, options):
    np.save("x.npy", noisy_matrix())
    told = gapless.json(f"{FILL} -o y.npy --method sgd --rank 3 --ridge 0.1 {options}")
    assert told["method"] == "sgd"
    assert rmse("y.npy", 20 + low_rank(600, 300, 3)) < 0.05


def test_processes_fit_by_least_squares_and_say_so(gapless):
    np.save("x.npy", noisy_matrix(holes=0.8))
    told = on_two_processes(gapless, f"{FILL} -o y.npy --method sgd --rank 3 --epochs 50")
    assert told["method"] == "als"
    assert "least squares" in told["warnings"][0]
    assert rmse("y.npy", 20 + low_rank(600, 300, 3)) < 0.05


@pytest.mark.parametrize("options", ["", "--method sgd", "--method lsh-sgd", "--partition kmeans"])
def test_a_checkpoint_leaves_a_small_table_its_ordinary_fill(gapless, options):
    np.save("x.npy", clusters(2, 120, 40)[1])
    usual = gapless.json(f"{FILL} {options} -o usual.npy")
    for resumed in (0, 1):
        told = gapless.json(f"{FILL} {options} -o y.npy --checkpoint run")
        assert told["resumed"] == resumed
        assert all(told.get(key) == usual.get(key) for key in ("method", "parts", "warnings"))
        assert Path("y.npy").read_bytes() == Path("usual.npy").read_bytes()


def test_processes_leave_a_small_table_its_ordinary_fill(gapless):
    np.save("x.npy", noisy_matrix(120, 40))
    usual = gapless.json(f"{FILL} -o usual.npy")
    told = on_two_processes(gapless, f"{FILL} -o y.npy")
    assert told["method"] == usual["method"]
    assert Path("y.npy").read_bytes() == Path("usual.npy").read_bytes()


def test_one_model_says_what_it_leaves_out(gapless):
    np.save("x.npy", noisy_matrix())
    (of_auto,) = gapless.json(f"{FILL} -o y.npy --memory 2M")["warnings"]
    assert all(word in of_auto for word in ("blend", "symmetry", "noise"))
    (of_a_rank,) = gapless.json(f"{FILL} -o y.npy --rank 3 --checkpoint run")["warnings"]
    assert "noise" in of_a_rank
    assert "blend" not in of_a_rank


def test_parts_are_counted_on_a_sample(gapless):
    truth, given = clusters(4, 2400, 60)
    np.save("x.npy", given)
    line = f"{FILL} --rank 2 --ridge 0.01 --memory 3M"
    gapless(f"{line} -o whole.npy")
    told = gapless.json(f"{line} -o y.npy --partition kmeans")
    assert told["sampled"] > 0
    assert len(told["parts"]["sizes"]) == told["plan"]["shards"] > 1
    assert told["warnings"] == []
    assert rmse("y.npy", truth) < rmse("whole.npy", truth)


def test_a_table_that_wants_no_parts_is_streamed_whole(gapless):
    np.save("x.npy", noisy_matrix())
    told = gapless.json(f"{FILL} -o y.npy --partition hash --rank 3 --ridge 0.05 --memory 2M")
    assert "parts" not in told
    assert "groups" not in told["plan"]


def test_parts_that_neither_fit_nor_help_give_way_to_one_model(gapless):
    np.save("x.npy", noisy_matrix())
    told = gapless.json(f"{FILL} -o y.npy --parts 2 --rank 3 --ridge 0.05 --memory 2M")
    assert "groups" not in told["plan"]
    assert "the 2 parts that --parts asks for do not fit" in told["warnings"][0]
    assert rmse("y.npy", 20 + low_rank(600, 300, 3)) < 0.04


@pytest.mark.parametrize(
    ("options", "wanted"),
    [("--method nmf --parts 2", "the 2 parts that --parts"), ("--method nmf", "whole")],
)
def test_tiles_that_the_cap_forces_are_named(gapless, options, wanted):
    np.save("x.npy", noisy_matrix(600, 120))
    line = f"{FILL} -o y.npy --rank 4 --ridge 0.05 {options}"
    told = gapless.json(f"{line} --memory 2M")
    assert wanted in told["warnings"][0]
    assert f"cut into {told['plan']['shards']} shards" in told["warnings"][0]
    assert not any(
        "cut into" in text for text in gapless.json(f"{line} --checkpoint run")["warnings"]
    )
