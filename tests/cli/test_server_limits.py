"""What the server refuses, and how it ends what nobody waits for."""

import signal
import socket
import subprocess
import sys

import numpy as np
import pytest
from conftest import PROGRAM, ROOT
from server import Server, npy, wait_until
from tables import low_rank, with_holes

BODY = npy(with_holes(low_rank(60, 40, 2), 0.3))
NOISE = npy(with_holes(np.random.default_rng(0).normal(size=(600, 600)), 0.5))
# Minutes of work.
ENDLESS = "method=als&als-step=exact&rank=300&tolerance=1e-300"
RUNNING = 'jobs{state="running"}'


def head_only(server, job, length):
    """The status that a PUT gets before any of its body is sent."""
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        head = f"PUT {job.path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n"
        head += f"Gapless-Secret: {job.headers['Gapless-Secret']}\r\nExpect: 100-continue\r\n\r\n"
        connection.sendall(head.encode())
        return int(connection.recv(4096).split()[1])


def test_size_memory_and_queue_refuse_on_the_head_alone():
    with Server("--max-job 30K --max-held 40K --max-queue 1") as server:
        limits = server.request("GET", "/v1").json()["limits"]
        assert (limits["job_bytes"], limits["held_bytes"]) == (30 << 10, 40 << 10)
        assert head_only(server, server.job(), 1 << 50) == 413
        waiting = server.job()
        assert waiting.put(BODY, "join=a&owners=2").status == 201
        assert head_only(server, server.job(), 30_000) == 503
        assert head_only(server, server.job(), 1000) == 429
        waiting.ask("DELETE")
        assert head_only(server, server.job(), 30_000) == 100


def test_a_small_upload_cannot_ask_for_a_vast_result_or_much_working_memory():
    with Server("--max-job 8M --memory 4M") as server:
        tiny = npy([0, 1], np.int32([0]), [1.0])
        assert "a result" in server.job().put(tiny, "sparse-columns=2000000000").refusal(413)
        assert "working memory" in server.job().put(NOISE).refusal(413)
        assert server.metrics()["held_bytes"] == 0


def test_failed_jobs_are_bounded_in_number():
    with Server("--max-held 64K") as server:
        for _ in range(4):
            job = server.job()
            job.put(npy([[np.nan]]))
            assert job.end()["state"] == "failed"
        assert server.job().put(npy([[np.nan]])).status == 503


def test_the_rank_is_limited_also_where_it_is_searched_for():
    body = npy(with_holes(low_rank(80, 80, 8), 0.2))
    with Server("--max-rank 3") as server:
        assert "limit of 3" in server.job().put(body, "rank=4").refusal(413)
        job = server.job()
        job.put(body, "effort=fast")
        assert job.end()["summary"]["rank"] <= 3


def test_surplus_connections_are_refused_and_idle_ones_are_cut():
    with Server("--max-connections 1") as server:
        with socket.create_connection(("127.0.0.1", server.port)):
            assert server.request("GET", "/health").status == 503
        wait_until(lambda: server.request("GET", "/health").status == 200)
    with Server("--max-idle 0.2") as server:
        address = ("127.0.0.1", server.port)
        with socket.create_connection(address, timeout=20) as silent:
            assert silent.recv(1) == b""


def test_the_queue_has_positions_and_a_cancelled_job_makes_way():
    with Server("--threads 1") as server:
        endless, second, third = server.job(), server.job(), server.job()
        endless.put(NOISE, ENDLESS)
        server.await_metric(RUNNING, 1)
        assert [job.put(BODY).json()["position"] for job in (second, third)] == [1, 2]
        assert 0 <= endless.ask("GET", "?wait=0.1").json()["fraction"] <= 1
        assert "not ended" in endless.ask("GET", "/result").refusal(409)
        second.ask("DELETE")
        assert third.ask("GET").json() == {"state": "queued", "position": 1}
        endless.ask("DELETE")
        assert third.result().shape == (60, 40)
        metrics = server.metrics()
        assert metrics['jobs_ended_total{outcome="cancelled"}'] == 2
        assert metrics["jobs_started_total"] == 2


def test_jobs_and_results_that_nobody_asks_about_expire():
    with Server("--threads 1 --expiry 1") as server:
        done, endless = server.job(), server.job()
        done.put(BODY, "rank=2")
        endless.put(NOISE, ENDLESS)
        server.await_metric("held_bytes", 0)
        for job in (done, endless):
            assert "expired" in job.ask("GET", "/result").refusal(410)
        assert done.put(BODY, "rank=2").status == 410


def test_a_job_that_runs_too_long_is_stopped():
    with Server("--threads 1 --max-run 0.2") as server:
        job = server.job()
        job.put(NOISE, ENDLESS)
        assert job.end()["cause"] == "time"
        job.ask("DELETE")
        server.await_metric("held_bytes", 0)


@pytest.mark.parametrize("by", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_busy_server_cleanly(by):
    with Server("--threads 1") as server:
        server.job().put(NOISE, ENDLESS)
        server.await_metric(RUNNING, 1)
        with socket.create_connection(("127.0.0.1", server.port)):
            server.stop(by)
        assert server.process.returncode == 0


@pytest.mark.parametrize(
    "options",
    ["--max-rank 0", "--max-queue 0", "--expiry 0", "--max-job 2M --max-held 1M", "--port 70000"],
)
def test_a_limit_out_of_range_is_refused_by_name(gapless, options):
    assert options.split()[0] in gapless.refuses(f"serve {options}")


def test_a_taken_port_is_an_error(gapless):
    with Server() as server:
        assert str(server.port) in gapless.refuses(f"serve --port {server.port}")


def test_32_clients_are_all_answered_or_refused_within_the_memory(monkeypatch):
    monkeypatch.setenv("GAPLESS", str(PROGRAM))
    script = [sys.executable, ROOT / "bench" / "server.py", "load", "--seconds", "2"]
    done = subprocess.run(script, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
