import gzip
from pathlib import Path

import numpy as np
import pytest
from tables import nmae, records, values, write


def test_fills_traffic_and_reports_its_true_error(gapless, traffic):
    told = gapless.json("fill traffic.csv -o filled.csv --cells cells.csv --device cpu")
    given, filled = values("traffic.csv"), values("filled.csv")
    holes = np.isnan(given)
    assert (told["rows"], told["columns"], told["known"]) == (576, 20, (~holes).sum())
    assert (told["filled"], told["unfilled"], told["device"]) == (holes.sum(), 0, "cpu")
    assert np.array_equal(filled[~holes], given[~holes])
    assert len(records("cells.csv")) == 1 + holes.sum()
    holdout = told["holdout"]
    assert holdout["nmae"] == pytest.approx(nmae(values("truth.csv"), given, filled), rel=0.25)
    assert holdout["nmae"] <= holdout["baseline_nmae"]


@pytest.mark.parametrize("step", ["exact", "iterative"])
def test_an_exact_product_comes_back_to_rounding(gapless, step):
    gapless("generate lowrank --rows 1000 --columns 1000 --rank 10 -o x.npy --truth truth.npy")
    told = gapless.json(
        "fill x.npy -o y.npy --method als --rank 10 --ridge 0 --no-offsets --precision float64 "
        f"--tolerance 1e-14 --als-step {step}"
    )
    truth = np.load("truth.npy")
    assert np.linalg.norm(np.load("y.npy") - truth) < 1e-13 * np.linalg.norm(truth)
    assert (told["als_step"], told["converged"], told["warnings"]) == (step, True, [])


@pytest.mark.parametrize("effort", ["fast", "normal"])
def test_the_search_climbs_to_a_high_rank(gapless, effort):
    gapless("generate lowrank --rows 400 --columns 400 --rank 37 --precision float32 -o x.npy")
    told = gapless.json(f"fill x.npy -o y.npy --effort {effort}")
    assert told["rank"] == 37
    assert told["holdout"]["nmae"] < 0.01
    assert np.load("y.npy").dtype == np.float32


def test_wanted_ratings_beat_the_mean(gapless):
    gapless("generate ratings -o ratings.csv --truth truth.csv")
    truth = records("truth.csv")
    write("wanted.csv", *(",".join(line[:2]) for line in truth))
    told = gapless.json("fill ratings.csv --at wanted.csv -o answers.csv --min 1 --max 5")
    answers = records("answers.csv")
    assert [line[:2] for line in answers] == [line[:2] for line in truth]
    stars, fills = (np.array([float(line[2]) for line in file[1:]]) for file in (truth, answers))
    assert fills.min() >= 1 and fills.max() <= 5
    rmse = np.sqrt(np.mean((fills - stars) ** 2))
    assert rmse < 0.6 * stars.std()
    assert told["holdout"]["rmse"] == pytest.approx(rmse, rel=0.1)


@pytest.mark.parametrize("limit", ["2", "10m", "0.2h", "9m60s"])
def test_long_gaps_stay_empty(gapless, limit):
    cells = ["0", "", "", "3", "", "", "", "7"]
    write("x.csv", "time,a", *(f"2024-01-01 00:{5 * at:02},{x}" for at, x in enumerate(cells)))
    told = gapless.json(f"fill x.csv -o y.csv --method interpolate --max-gap {limit}")
    assert (told["filled"], told["unfilled"]) == (2, 3)
    assert [line[1] for line in records("y.csv")[1:]] == ["0", "1", "2", "3", "", "", "", "7"]


def test_pipes_and_gzip_give_the_same_table(gapless, traffic):
    gapless("fill traffic.csv -o filled.csv.gz")
    piped = gapless("fill -", input=Path("traffic.csv").read_text())
    assert piped.stdout == gzip.decompress(Path("filled.csv.gz").read_bytes()).decode()
    assert "NMAE" in piped.stderr


def test_inspect_describes_the_grid_and_the_holes(gapless):
    rows = ["00,1,7,", "05,,7,", "10,,7,", "15,4,7,", "30,5,,"]
    write("x.csv", "time,a,b,c", *(f"2024-01-01 00:{row}" for row in rows))
    told = gapless.json("inspect x.csv")
    assert (told["known"], told["empty_columns"], told["constant_columns"]) == (7, 1, 1)
    assert (told["min"], told["max"]) == (1, 7)
    time = told["time"]
    assert (time["step"], time["skipped_steps"], time["gaps"], time["longest_gap"]) == (
        300,
        2,
        2,
        2,
    )
    assert "a step of 5 min" in gapless("inspect x.csv").stdout


@pytest.mark.parametrize("kind", ["traffic", "lowrank", "ratings"])
def test_examples_follow_their_options(gapless, kind):
    line = f"generate {kind} --rows 600 --columns 70 --known 0.3"
    assert gapless.json(f"{line} -o x.csv")["known"] == pytest.approx(0.3 * 600 * 70, rel=0.08)
    assert gapless(f"{line} --threads 3").stdout == Path("x.csv").read_text()
    assert gapless(f"{line} --seed 1").stdout != Path("x.csv").read_text()
