"""`fill --server` when the connection fails, or the server goes away or lies."""

import json
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from relay import Relay, with_body
from server import Server, npy
from tables import low_rank, with_holes

TRUTH = low_rank(60, 40, 2)
LINE = "fill given.npy -o filled.npy --rank 2 --server"


@pytest.fixture(scope="module")
def server():
    with Server() as running:
        yield running


@pytest.fixture(autouse=True)
def given(gapless):
    np.save("given.npy", with_holes(TRUTH, 0.3))


def route(request):
    if request.method != "GET":
        return request.method
    return next((word for word in ("public", "result", "wait") if word in request.target), "info")


@pytest.mark.parametrize("cut_at", [None, 10])
def test_every_answer_is_lost_once_and_the_job_runs_once(gapless, server, cut_at):
    seen = set()

    def lose_the_first(request, forward):
        answer = forward()
        if route(request) in seen:
            return answer
        seen.add(route(request))
        answer.cut_at = cut_at
        return answer if cut_at else None

    before = server.metrics()["jobs_started_total"]
    with Relay(server, lose_the_first) as relay:
        gapless(f"{LINE} {relay.url}")
    assert [request.method for request in relay.requests].count("PUT") == 2
    assert server.metrics()["jobs_started_total"] == before + 1
    assert np.allclose(np.load("filled.npy"), TRUTH, atol=0.05)


def flipped(body):
    return body[:-3] + bytes([body[-3] ^ 1]) + body[-2:]


def flip(answer):
    answer.body = flipped(answer.body)
    return answer


def changed(change):
    return lambda answer: with_body(answer, npy(change(answer.array())))


def with_infinite_fills(cells):
    return np.where(np.isnan(np.load("given.npy")), np.inf, cells)


def with_zero_row(vectors):
    return vectors * (np.arange(len(vectors)) != 5)[:, None]


LIES = {
    "altered": ("result", flip, "checksum"),
    "short": ("result", changed(lambda cells: cells[1:]), "shape"),
    "long": ("result", changed(lambda cells: np.tile(cells, 3)), "too long"),
    "another table": ("result", changed(lambda cells: cells + 1), "cells that were sent"),
    "narrow": ("result", changed(np.float32), "type"),
    "infinite": ("result", changed(with_infinite_fills), "out of range"),
    "holes": ("result", changed(lambda cells: cells + 0 * np.load("given.npy")), "missing"),
    "zero row": ("public", changed(with_zero_row), "row 6"),
    "few vectors": ("public", changed(lambda vectors: vectors[1:]), "shape"),
    "a page": ("info", lambda answer: with_body(answer, b"<html>"), "gapless serve"),
    "nested": ("PUT", lambda answer: with_body(answer, b"[" * 500_000), "gapless serve"),
    "escapes": (
        "PUT",
        lambda answer: with_body(
            answer,
            json.dumps({"state": "failed", "cause": "server", "error": "\x1b[2J\n"}).encode(),
        ),
        r"\x1b[2J\x0a",
    ),
}


@pytest.mark.parametrize("name", LIES)
def test_a_wrong_answer_is_an_error_and_writes_nothing(gapless, server, name):
    where, spoil, complaint = LIES[name]

    def lie(request, forward):
        return spoil(forward()) if route(request) == where else forward()

    with Relay(server, lie) as relay:
        done = gapless(f"{LINE} {relay.url}", status=2 if name == "zero row" else 1)
    assert complaint in done.stderr
    assert not Path("filled.npy").exists()
    assert where != "public" or all(request.method == "GET" for request in relay.requests)


def test_an_altered_upload_is_an_error(gapless, server):
    def alter(request, forward):
        request.body = request.body and flipped(request.body)
        return forward()

    with Relay(server, alter) as relay:
        assert "checksum" in gapless.refuses(f"{LINE} {relay.url}")


def start_waiting_client(gapless, server):
    """Its job waits for a second owner, so it is surely on the server for as long as is needed."""
    line = f"{LINE} {server.url} --join pair --owners 2"
    client = subprocess.Popen([gapless.program, *line.split()], stderr=subprocess.PIPE, text=True)
    server.await_metric('jobs{state="gathering"}', 1)
    return client


def test_ctrl_c_cancels_the_job(gapless):
    with Server() as server:
        client = start_waiting_client(gapless, server)
        client.send_signal(signal.SIGINT)
        assert "interrupted" in client.communicate(timeout=60)[1]
        server.await_metric('jobs_ended_total{outcome="cancelled"}', 1)
        server.await_metric("held_bytes", 0)
    assert not Path("filled.npy").exists()


def test_a_restart_is_an_error_and_no_second_run(gapless):
    with Server() as first:
        client = start_waiting_client(gapless, first)
        first.stop(signal.SIGKILL)
    with Server(port=first.port) as second:
        assert "restarted" in client.communicate(timeout=60)[1]
        assert client.returncode == 1
        assert second.metrics()['jobs{state="gathering"}'] == 0
    assert not Path("filled.npy").exists()


def test_a_full_queue_is_waited_for_within_the_patience(gapless):
    with Server("--max-queue 1") as server:
        blocker = server.job()
        blocker.put(npy(TRUTH), "join=other&owners=2")
        assert "queue is full" in gapless(f"{LINE} {server.url} --patience 2", status=1).stderr

        def make_way(request, forward):
            answer = forward()
            if answer.status == 429:
                blocker.ask("DELETE")
            return answer

        with Relay(server, make_way) as relay:
            gapless(f"{LINE} {relay.url}")
