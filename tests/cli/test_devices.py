import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from server import Server
from tables import nmae

CHOICES = ("method", "period", "rank", "ridge")


@pytest.fixture
def gpu(gapless):
    reason = gapless.json("devices")["why_no_gpu"]
    if reason is None:
        return
    if os.environ.get("GAPLESS_REQUIRE_GPU") == "1":
        pytest.fail(f"no GPU: {reason}")
    pytest.skip(f"no GPU: {reason}")


@pytest.mark.parametrize("method", ["als", "interpolate"])
def test_cuda_without_a_gpu_is_an_error_with_its_reason(gapless, traffic, monkeypatch, method):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    reason = gapless.json("devices")["why_no_gpu"]
    assert reason in gapless.refuses(f"fill traffic.csv -o y.csv --device cuda --method {method}")
    assert gapless.json(f"fill traffic.csv --method {method}")["device"] == "cpu"


@pytest.mark.parametrize(
    ("example", "options"),
    [
        ("traffic", "--time-axis 0"),
        ("lowrank --noise 0.2", ""),
        ("lowrank --noise 0.2 --known 0.03 --rank 3", "--precision float64"),
        ("lowrank --rank 40", "--rank 40 --ridge 0 --no-offsets --als-step iterative"),
    ],
)
def test_devices_agree(gapless, gpu, example, options):
    gapless(f"generate {example} -o x.npy")
    cpu = gapless.json(f"fill x.npy -o cpu.npy --device cpu {options}")
    cuda = gapless.json(f"fill x.npy -o cuda.npy --device cuda {options}")
    assert cuda["device"].startswith("cuda:")
    assert [cuda.get(key) for key in CHOICES] == [cpu.get(key) for key in CHOICES]
    assert nmae(np.load("cpu.npy"), np.load("x.npy"), np.load("cuda.npy")) < 5e-3
    gapless(f"fill x.npy -o again.npy --device cuda --threads 1 {options}")
    assert Path("again.npy").read_bytes() == Path("cuda.npy").read_bytes()


@pytest.mark.parametrize("method", ["sgd", "lsh-sgd", "srmf", "nmf", "lmafit", "svt"])
def test_each_method_does_as_well_on_the_gpu(gapless, gpu, method):
    gapless("generate traffic --rows 576 -o x.npy")
    line = f"fill x.npy --time-axis 0 --method {method} --rank 4 --parts 2 --partition even"
    cpu = gapless.json(f"{line} --device cpu")
    cuda = gapless.json(f"{line} --device cuda")
    assert cuda["device"].startswith("cuda:")
    # The devices take the cells of sgd in different orders, which shows in the weak factors.
    slack = 0.3 if method == "sgd" else 0.1
    assert cuda["holdout"]["nmae"] == pytest.approx(cpu["holdout"]["nmae"], rel=slack)


def test_a_model_from_the_gpu_works_on_the_cpu(gapless, gpu, monkeypatch):
    gapless("generate lowrank --rows 400 --columns 200 -o x.npy --truth truth.npy")
    gapless("fill x.npy --save x.model --device cuda")
    gapless("predict x.model x.npy -o cuda.npy --device cuda")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    gapless("predict x.model x.npy -o cpu.npy")
    assert nmae(np.load("truth.npy"), np.load("x.npy"), np.load("cpu.npy")) < 0.01
    assert nmae(np.load("cuda.npy"), np.load("x.npy"), np.load("cpu.npy")) < 1e-3


@pytest.mark.parametrize("name", ["x.npy", "x.mtx"])
def test_what_one_device_masks_the_other_unmasks(gapless, gpu, name):
    gapless(f"generate lowrank --rows 203 --columns 517 -o {name}")
    for first, second in [("cuda", "cpu"), ("cpu", "cuda")]:
        masked = gapless.json(f"mask {name} --key-file k -o m_{name} --device {first}")
        # The known cells are checked against the original.
        line = f"unmask m_{name} --original {name} --key-file k -o y.npy --device {second}"
        assert masked["device"].startswith(first)
        assert gapless.json(line)["device"].startswith(second)


def test_a_gpu_finds_the_same_route(gapless, gpu):
    gapless("generate network --nodes 200 -o links.csv")
    gapless("generate trips --nodes 200 -o trips.csv")
    line = "route trips.csv --network links.csv --from r1 --start 2024-02-01 --slot 2m"
    line += " --period 1d --horizon 1d"
    for device in ["cpu", "cuda"]:
        told = gapless.json(f"{line} --device {device} -o {device}.csv --importance {device}.tsv")
        assert told["device"].startswith(device) and told["value"] > 0
    for ending in ["csv", "tsv"]:
        assert Path(f"cuda.{ending}").read_bytes() == Path(f"cpu.{ending}").read_bytes()


def test_a_server_with_two_gpu_workers_gives_each_client_its_own_fill(gapless, gpu):
    def error_of(client):
        given, truth, filled = (f"{kind}{client}.npy" for kind in ("given", "truth", "filled"))
        gapless(f"generate lowrank --noise 0 --seed {client} -o {given} --truth {truth}")
        told = gapless.json(f"fill {given} --server {server.url} --key-file k{client} -o {filled}")
        assert told["device"].startswith("cuda:")
        return nmae(np.load(truth), np.load(given), np.load(filled))

    with Server("--device cuda:0,0") as server, ThreadPoolExecutor(4) as clients:
        assert max(clients.map(error_of, range(4))) < 1e-3


@pytest.mark.parametrize(
    ("line", "tolerance"),
    [
        ("load x.csv --network links.csv --fail r1,r2", 1e-9),
        ("map values.csv --rules rules.csv", 1e-12),
        ("map values.csv --rules rules.csv --racy", 1e-12),
        ("anomalies x.csv --top 5", 0.02),
        ("separate x.csv", 0.02),
    ],
)
def test_a_command_writes_the_same_table_on_the_gpu(gapless, gpu, line, tolerance):
    gapless("generate traffic --rows 864 --events 5 --known 1 -o x.csv")
    gapless("generate network -o links.csv")
    Path("values.csv").write_text("id,value\na,0.5\nb,2\nc,\n")
    Path("rules.csv").write_text("source,target,op\na,s,\nb,s,\nc,s,\ns,top,max\na,top,\n")
    for device in ["cpu", "cuda"]:
        told = gapless.json(f"{line} --device {device} -o {device}.csv")
        assert told["device"].startswith(device)
    pd.testing.assert_frame_equal(pd.read_csv("cuda.csv"), pd.read_csv("cpu.csv"), rtol=tolerance)


@pytest.mark.parametrize("kind", ["matrix", "graph", "tensor"])
def test_a_gpu_finds_the_same_features(gapless, gpu, kind):
    cells = np.random.default_rng(0).integers(1, 2001, (30_000, 2))
    banner = "%%MatrixMarket matrix coordinate pattern general\n2000 2000 30000"
    np.savetxt("a.mtx", cells, fmt="%d", header=banner, comments="")
    cpu, cuda = (
        gapless.json(f"features a.mtx --as {kind} --device {on}") for on in ("cpu", "cuda")
    )
    assert cuda["device"].startswith("cuda:")
    assert cuda["features"].pop("mode_sizes", None) == cpu["features"].pop("mode_sizes", None)
    assert cuda["features"] == pytest.approx(cpu["features"], rel=1e-12)
