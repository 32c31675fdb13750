"""Runs that cannot go on end for every owner, with the cause and without an output."""

import signal
import threading
from pathlib import Path

import numpy as np
import pytest
from owners import Owners, complaint_of
from relay import Relay
from server import Server
from tables import low_rank, with_holes, write, write_wide

TABLE = with_holes(low_rank(40, 18, 2), 0.3)


@pytest.fixture
def server(request):
    with Server("--threads 1 " + getattr(request, "param", "--max-idle 5m")) as running:
        yield running


@pytest.fixture
def owners(gapless, server):
    with Owners(gapless, server) as three:
        three.deal(TABLE)
        yield three
    assert not list(Path().glob("*.filled.*"))


def start_until_round_five(owners, server):
    """Carol's fifth message is held back until the owners' block ends."""
    reached, released = threading.Event(), threading.Event()

    def hold(request, forward):
        if not request.target.endswith("/rounds/5"):
            return forward()
        reached.set()
        released.wait(300)
        return None

    relay = owners.enter_context(Relay(server, hold))
    owners.callback(released.set)
    processes = [owners.start("alice"), owners.start("bob")]
    owners.url = relay.url
    processes.append(owners.start("carol"))
    assert reached.wait(120)
    return processes


def test_an_owner_is_interrupted(owners, server):
    *others, carol = start_until_round_five(owners, server)
    carol.send_signal(signal.SIGINT)
    assert "interrupted" in complaint_of(carol, -signal.SIGINT)
    assert all("aborted: carol left;" in complaint_of(other) for other in others)
    assert "after 4 rounds: left" in server.stop()


@pytest.mark.parametrize("server", ["--max-idle 3s"], indirect=True)
def test_an_owner_is_killed(owners, server):
    *others, carol = start_until_round_five(owners, server)
    carol.kill()
    assert all("aborted: carol fell silent;" in complaint_of(other) for other in others)
    assert "after 4 rounds: silent" in server.stop()


def test_the_server_restarts(owners, server):
    *others, _ = start_until_round_five(owners, server)
    server.stop(signal.SIGKILL)
    with Server(port=server.port):
        assert all("the server has restarted" in complaint_of(other) for other in others)


def test_an_owner_never_comes(owners, server):
    bob = owners.start("bob")
    server.await_metric("federations", 1)
    assert "carol did not come within 1 s" in complaint_of(owners.start("alice", "--wait 1s"))
    assert "alice left before carol came" in complaint_of(bob)


@pytest.mark.parametrize("option", ["--rank 3", "--ridge 0.5", "--seed 4"])
def test_settings_differ(owners, option):
    name, value = option.split()
    alice, bob, carol = (complaint_of(each, 2) for each in owners.start_all(bob=option))
    assert f'differ in {name}: bob has "{value}"' in alice
    assert f'you have "{value}"' in bob
    assert carol == alice


def test_rows_differ(owners):
    def complaint():
        alice, *_ = (complaint_of(each, 2) for each in owners.start_all())
        return alice

    np.save("carol.npy", TABLE[:39])
    assert 'number of rows: carol has "39" and you have "40"' in complaint()
    owners.ending = "csv"
    for first_row, name in enumerate(owners.names):
        write_wide(f"{name}.csv", TABLE, first_row=first_row // 2)
    assert "labels or times: carol has" in complaint()
    write("bob.csv", "host,a", *(f"h{row},{row}" for row in range(40)))
    assert 'bob has "labels" and you have "step numbers"' in complaint()


@pytest.mark.parametrize("server", ["--max-rank 8 --max-job 100K"], indirect=True)
def test_what_cannot_work_is_refused_before_anybody_waits(gapless, owners):
    for options, cause in [
        ("--rank 9", "--rank of 8 at most"),
        ("--rank -1", "--rank must be"),
        ("--ridge -1", "--ridge must"),
        ("--min 2 --max 1", "--min must"),
        ("--wait 0", "--wait must"),
        ("--memory 500K", "a round needs"),
        ("--device cuda", "CPU only"),
    ]:
        assert cause in gapless.refuses(owners.line("alice", options))
    assert "alice.key" in gapless.refuses(owners.line("alice").replace("filled.npy", "key"))
    np.save("alice.npy", np.ones((5000, 2)))
    assert "5000 rows at rank 1" in gapless.refuses(owners.line("alice"))
    np.save("alice.npy", np.full((40, 2), np.nan))
    assert "no known value" in gapless.refuses(owners.line("alice"))
