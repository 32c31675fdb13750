"""Blends of low-rank models, through files."""

import numpy as np


def delays(hosts):
    """Symmetric, with a long tail and a few slow detours."""
    random = np.random.default_rng(1)
    access = random.lognormal(0, 1, hosts)
    noise = random.lognormal(0, 0.05, (hosts, hosts)) + 5 * (random.random((hosts, hosts)) < 0.01)
    table = np.outer(access, access) * (noise + noise.T)
    np.fill_diagonal(table, 0)
    return table


def test_a_saved_blend_fills_its_own_table_about_as_well(gapless):
    truth = delays(64)
    upper = np.triu(np.random.default_rng(2).random(truth.shape) < 0.6, 1)
    holes = upper | upper.T
    np.save("given.npy", np.where(holes, np.nan, truth))

    gapless("fill given.npy -o plain.npy --method als")
    gapless("fill given.npy -o filled.npy --save blend.model")
    gapless("predict blend.model given.npy -o predicted.npy")

    def error(name):
        return np.abs(np.load(name) - truth)[holes].mean()

    assert error("predicted.npy") < 0.8 * error("plain.npy")
    assert error("predicted.npy") < 1.2 * error("filled.npy")
    assert np.array_equal(np.load("predicted.npy"), np.load("predicted.npy").T)


def test_a_tall_table_is_searched_on_a_sample_and_keeps_its_rank(gapless):
    shape = "--rows 100000 --columns 10 --rank 2 --known 0.8"
    gapless(f"generate lowrank {shape} -o x.npy --truth t.npy")
    assert gapless.json("fill x.npy -o y.npy --effort fast")["rank"] == 2
    holes = np.isnan(np.load("x.npy"))
    assert np.nanmedian(np.abs(np.load("y.npy") - np.load("t.npy"))[holes]) < 0.01
