"""The API for jobs, spoken as a user of NumPy would."""

import re
import socket

import numpy as np
import pytest
from server import Server, npy
from tables import low_rank, with_holes

TRUTH = low_rank(60, 40, 2)
GIVEN = with_holes(TRUTH, 0.3)
BODY = npy(GIVEN)
EXACT = "rank=2&ridge=0&offsets=false&tolerance=1e-10"
STARTED = "jobs_started_total"


@pytest.fixture(scope="module")
def server():
    with Server("--device cpu") as running:
        yield running


def sparse(cells):
    known = ~np.isnan(cells)
    starts = np.concatenate([[0], known.sum(axis=1).cumsum()])
    return starts, np.nonzero(known)[1].astype(np.int32), cells[known]


@pytest.mark.parametrize(("kind", "noise"), [(np.float32, 0), (np.float64, 0.02)])
def test_a_job_gives_the_bytes_of_a_local_fill(gapless, server, kind, noise):
    given = (GIVEN + noise * np.random.default_rng(1).standard_t(2, GIVEN.shape)).astype(kind)
    np.save("given.npy", given)
    gapless("fill given.npy -o local.npy --seed 5 --device cpu")
    job = server.job()
    assert job.put(npy(given), "seed=5").status == 201
    assert npy(job.result()) == npy(np.load("local.npy"))
    assert job.end()["summary"]["rank"] >= 2


def test_a_large_job_with_all_settings_given_is_exact_despite_a_wild_cell(server):
    truth = low_rank(1100, 1100, 2)
    given = with_holes(truth, 0.1)
    given[3, 4] = truth[3, 4] = 1e9
    job = server.job()
    job.put(npy(given), EXACT)
    assert np.allclose(job.result(), truth, atol=1e-7)


def test_a_sparse_matrix_comes_back_dense_or_as_the_wanted_cells(server):
    whole, some = server.job(), server.job()
    whole.put(npy(*sparse(GIVEN)), EXACT + "&sparse-columns=40")
    assert np.allclose(whole.result(), TRUTH, atol=1e-7)
    some.put(npy(*sparse(GIVEN), [[59, 3], [0, 39], [0, 40]]), EXACT + "&sparse-columns=41")
    assert np.allclose(some.result().T, [TRUTH[59, 3], TRUTH[0, 39], np.nan], equal_nan=True)


def test_a_repeated_put_never_runs_the_job_again(server):
    job = server.job()
    before = server.metrics()[STARTED]
    assert [job.put(BODY).status, job.put(BODY).status] == [201, 200]
    job.result()
    assert job.put(BODY).json()["state"] == "done"
    assert "another job" in job.put(npy(GIVEN + 1)).refusal(409)
    assert job.ask("DELETE").status == 204
    assert "deleted" in job.put(BODY).refusal(410)
    assert job.ask("GET", "/result").status == 410
    assert server.metrics()[STARTED] == before + 1


def test_a_restarted_server_refuses_a_job_of_the_instance_before():
    with Server() as first:
        job = first.job({"Gapless-Instance": first.request("GET", "/v1").json()["instance"]})
        assert job.put(BODY).status == 201
    with Server() as job.server:
        assert "restarted" in job.put(BODY).refusal(412)
        assert job.ask("GET").status == 412
        assert job.server.metrics()[STARTED] == 0


def test_another_secret_meets_no_job(server):
    job = server.job()
    job.put(BODY, EXACT)
    job.end()
    absent = server.job().ask("GET")
    for method, tail in [("GET", ""), ("GET", "/result"), ("DELETE", "")]:
        answer = job.ask(method, tail, headers={"Gapless-Secret": "x" * 32})
        assert (answer.status, answer.body) == (404, absent.body)
    assert job.put(npy(GIVEN * 2), headers={"Gapless-Secret": "x" * 32}).status == 201
    assert "Gapless-Secret" in server.request("GET", job.path).refusal(400)
    assert np.allclose(job.result(), TRUTH)


def with_shape(shape):
    """Keeps the header's length."""
    return BODY.replace(b"(60, 40), }".ljust(len(shape) + 3), shape + b", }")


MALFORMED = {
    "empty": (b"", ""),
    "text": (b"1,2\n3,4\n" * 9, ""),
    "cut": (BODY[:-8], ""),
    "cut header": (BODY[:40], ""),
    "long": (BODY + b"\0", ""),
    "vast": (with_shape(b"(4294967296, 4294967296)"), ""),
    "negative": (with_shape(b"(-60, 40)"), ""),
    "vast header": (b"\x93NUMPY\x02\x00\xff\xff\xff\xff" + BODY, ""),
    "no header": (b"\x93NUMPY\x01\x00\x00\x00" + BODY, ""),
    "integers": (npy(np.ones((3, 3), int)), ""),
    "objects": (npy(np.array([[None]])), ""),
    "cube": (npy(np.ones((2, 2, 2))), ""),
    "by columns": (npy(np.asfortranarray(GIVEN)), ""),
    "big-endian": (npy(GIVEN.astype(">f8")), ""),
    "wanted outside": (npy(GIVEN, [[60, 0]]), ""),
    "index outside": (npy(*sparse(GIVEN)), "sparse-columns=39"),
    "starts fall": (npy([0, 5, 1], np.int32([0]), [1.0]), "sparse-columns=2"),
    "dense as sparse": (BODY, "sparse-columns=40"),
}


@pytest.mark.parametrize("name", MALFORMED)
def test_a_malformed_body_is_refused_and_leaves_no_job(server, name):
    job = server.job()
    assert job.put(*MALFORMED[name]).refusal(400)
    assert job.ask("GET").status == 404


@pytest.mark.parametrize(
    "query",
    ["rnk=2", "rank=two", "rank=-1", "rank=2&rank=3", "method=tensor", "tolerance=nan", "owners=3"],
)
def test_a_bad_parameter_is_refused_by_name(server, query):
    assert query.split("=")[0] in server.job().put(BODY, query).refusal(400)


def test_an_altered_body_is_refused(server):
    assert "checksum" in server.job().put(BODY, headers={"Gapless-CRC32": "0" * 8}).refusal(400)


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_matrix_that_cannot_be_filled_fails_its_job(server, value):
    job = server.job()
    job.put(npy(np.full((4, 4), value)))
    status = job.end()
    assert (status["state"], status["cause"]) == ("failed", "input")
    assert status["error"] in job.ask("GET", "/result").refusal(409)


def test_a_cut_upload_gives_its_memory_back_and_can_be_repeated():
    with Server() as server:
        job = server.job()
        with socket.create_connection(("127.0.0.1", server.port)) as cut:
            head = f"PUT {job.path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(BODY)}\r\n"
            head += f"Gapless-Secret: {job.headers['Gapless-Secret']}\r\n\r\n"
            cut.sendall(head.encode() + BODY[:1000])
            server.await_metric("held_bytes", len(BODY))
        server.await_metric("held_bytes", 0)
        assert job.put(BODY, EXACT).status == 201
        assert np.allclose(job.result(), TRUTH)


def test_public_vectors_are_the_same_after_a_restart(server):
    vectors = server.request("GET", "/v1/public?rows=50").array()
    assert vectors.shape == (50, 4)
    assert np.all(np.linalg.norm(vectors, axis=1) > 1)
    with Server() as other:
        assert np.array_equal(other.request("GET", "/v1/public?rows=70").array()[:50], vectors)
    assert server.request("GET", "/v1/public?rows=0").status == 400
    assert server.request("GET", "/v1/public?rows=2000000000").status == 413


def test_health_metrics_and_unknown_routes(server):
    assert server.request("GET", "/health").json() == {"status": "ok"}
    assert server.request("GET", "/v2").status == 404
    assert server.request("POST", "/v1", b"").status == 405
    answer = server.request("GET", "/metrics")
    assert answer.headers["Content-Type"].startswith("text/plain; version=0.0.4")
    family = (
        r"# HELP ([a-z_]+) .+\n# TYPE \1 (?:counter|gauge)\n"
        r'(?:\1(?:\{[a-z]+="\w+"\})? [0-9.e+-]+\n)+'
    )
    assert re.fullmatch(f"(?:{family})+", answer.body.decode())
    assert server.metrics()['responses_total{code="405"}'] == 1
