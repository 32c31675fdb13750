"""Several owners' columns in one job."""

import signal
import socket
import subprocess
from pathlib import Path

import numpy as np
import pytest
from relay import Relay
from server import Server, npy
from tables import low_rank, values, with_holes, write_wide

TRUTH = low_rank(100, 64, 5)
GIVEN = with_holes(TRUTH, 0.3)
# The first owner has too few columns to find five factors alone.
SHARES = [slice(0, 4), slice(4, 34), slice(34, 64)]
EXACT = "--rank 5 --ridge 0 --no-offsets --tolerance 1e-12"
GATHERING = 'jobs{state="gathering"}'


@pytest.fixture
def server(gapless):
    for owner, share in enumerate(SHARES):
        write_wide(f"{owner}.csv", GIVEN[:, share])
    with Server() as running:
        yield running


def line_of(owner, url, options=""):
    return f"fill {owner}.csv -o out{owner}.csv --server {url} --join survey-7 {options}"


def start(gapless, *parts):
    command = [gapless.program, *line_of(*parts).split()]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


@pytest.mark.parametrize("vectors", ["", "--public-count 2"])
def test_each_owner_gets_only_its_own_columns(gapless, server, vectors):
    with Relay(server) as relay:
        owners = [start(gapless, n, relay.url, f"--owners 3 {EXACT} {vectors}") for n in range(3)]
        for owner in owners:
            complaints = owner.communicate(timeout=300)[1]
            assert owner.returncode == 0, complaints
            assert "too few" not in complaints
    for owner, share in enumerate(SHARES):
        assert np.allclose(values(f"out{owner}.csv"), TRUTH[:, share], atol=1e-7)
    assert server.metrics()["jobs_started_total"] == 1
    assert not any("survey" in request.target for request in relay.requests)


def test_results_do_not_depend_on_who_arrives_first(server):
    known = ~np.isnan(GIVEN[:, SHARES[2]])
    starts = np.concatenate([[0], known.sum(axis=1).cumsum()])
    sparse = starts, np.nonzero(known)[1].astype(np.int32), GIVEN[:, SHARES[2]][known]
    uploads = [
        (npy(GIVEN[:, SHARES[0]].astype(np.float32)), ""),
        (npy(GIVEN[:, SHARES[1]].copy()), ""),
        (npy(*sparse, [[3, 0], [99, 29]]), "&sparse-columns=30"),
    ]

    def results(order):
        jobs = {owner: server.job() for owner in order}
        for owner, job in jobs.items():
            job.put(uploads[owner][0], "join=a&owners=3&rank=5" + uploads[owner][1])
        return [jobs[owner].result() for owner in range(3)]

    first, second = results([0, 1, 2]), results([2, 0, 1])
    assert npy(*first) == npy(*second)
    assert [part.shape for part in first] == [(100, 4), (100, 30), (2, 1)]
    assert np.allclose(first[2].T, [TRUTH[3, 34], TRUTH[99, 63]], atol=0.05)


def test_an_owner_who_disagrees_is_refused_and_the_job_waits_on(gapless, server):
    first = start(gapless, 1, server.url, "--owners 2 --rank 5")
    server.await_metric(GATHERING, 1)
    write_wide("later.csv", GIVEN[:, SHARES[2]], first_row=1)
    write_wide("short.csv", GIVEN[1:, SHARES[2]])
    for owner, options, complaint in [
        (2, "--owners 3 --rank 5", "--owners 2"),
        (2, "--owners 2 --rank 4", "another rank"),
        (2, "--owners 2 --rank 5 --public-count 4", "other public vectors"),
        ("later", "--owners 2 --rank 5", "other rows"),
        ("short", "--owners 2 --rank 5", "other rows"),
    ]:
        assert complaint in gapless.refuses(line_of(owner, server.url, options))
    gapless(line_of(2, server.url, "--owners 2 --rank 5"))
    first.communicate(timeout=300)
    assert first.returncode == 0


def test_one_owner_cannot_spoil_the_job_with_its_matrix(server):
    server.job().put(npy(TRUTH), "join=a&owners=2")
    assert "100 rows" in server.job().put(npy(TRUTH[1:]), "join=a&owners=2").refusal(409)
    assert server.job().put(npy(TRUTH * np.inf), "join=a&owners=2").status == 400
    assert server.metrics()[GATHERING] == 1


def test_an_owner_who_cancels_ends_the_job_for_all(gapless, server):
    owners = [start(gapless, owner, server.url, "--owners 3") for owner in (1, 2)]
    server.await_metric(GATHERING, 1)
    server.await_metric('responses_total{code="201"}', 2)
    owners[0].send_signal(signal.SIGINT)
    owners[0].communicate(timeout=60)
    assert "another owner cancelled" in owners[1].communicate(timeout=60)[1]
    assert owners[1].returncode == 1
    assert not Path("out2.csv").exists()


def test_an_owner_who_is_killed_and_starts_again_counts_once(server):
    job = server.job()
    job.put(npy(GIVEN[:, SHARES[0]].copy()), "join=a&owners=3&rank=5")
    killed = server.job()
    killed.put(npy(TRUTH), "join=a&owners=3&rank=5")
    with socket.create_connection(("127.0.0.1", server.port)) as waiting:
        head = f"GET {killed.path}?wait=60 HTTP/1.1\r\nHost: localhost\r\n"
        waiting.sendall(
            f"{head}Gapless-Secret: {killed.headers['Gapless-Secret']}\r\n\r\n".encode()
        )
        waiting.shutdown(socket.SHUT_WR)
        assert b"gathering" in waiting.recv(4096)
    again = server.job().put(npy(GIVEN[:, SHARES[1]].copy()), "join=a&owners=3&rank=5")
    assert again.json() == {"state": "gathering", "present": 2, "owners": 3}
    assert "join it again" in killed.ask("GET").refusal(410)
    server.job().put(npy(GIVEN[:, SHARES[2]].copy()), "join=a&owners=3&rank=5")
    assert np.allclose(job.result(), TRUTH[:, SHARES[0]], atol=0.05)


def test_an_owner_who_falls_silent_is_let_go():
    with Server("--max-idle 2") as server:
        silent = server.job()
        assert silent.put(npy(TRUTH), "join=a&owners=2").status == 201
        server.await_metric("held_bytes", 0)
        assert "join it again" in silent.ask("GET").refusal(410)
        assert server.job().put(npy(TRUTH[1:]), "join=a&owners=3").json()["present"] == 1


def test_an_owner_who_never_comes_ends_the_job(gapless, server):
    with Server("--expiry 2") as hasty:
        assert "only 1 of 3 owners" in gapless(line_of(1, hasty.url, "--owners 3"), status=1).stderr
