"""Tokens, TLS, browsers and the log. Rules for other addresses are in tests/service."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from server import Server, npy
from tables import low_rank, with_holes, write

TRUTH = low_rank(60, 40, 2)
TOKENS = ["first-token-of-the-test", "second-token-of-the-test"]


@pytest.fixture(autouse=True)
def files(gapless):
    np.save("given.npy", with_holes(TRUTH, 0.3))
    write("tokens", "# one for each team", *TOKENS)


def certify(name, subject):
    line = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
    line += f" -subj /CN={name} -addext subjectAltName={subject} -keyout {name}.key -out {name}.pem"
    subprocess.run(line.split(), check=True, capture_output=True)
    return f"--cert {name}.pem --cert-key {name}.key"


def test_every_route_but_health_needs_one_of_the_tokens():
    with Server("--token-file tokens") as server:
        assert server.request("GET", "/health").status == 200
        for path in ["/v1", "/v1/public?rows=3", "/metrics", "/v1/jobs/a", "/v1/federations/a"]:
            assert server.request("GET", path).status == 401
        for given, status in [(TOKENS[0], 200), (TOKENS[1], 200), (TOKENS[0][:-1], 401), ("", 401)]:
            headers = {"Authorization": "Bearer " + given}
            assert server.request("GET", "/v1", headers=headers).status == status


def test_the_client_sends_its_token(gapless):
    write("own", TOKENS[1])
    write("wrong", "not-a-token")
    with Server("--token-file tokens") as server:
        line = f"fill given.npy -o filled.npy --rank 2 --server {server.url}"
        assert "--token-file" in gapless.refuses(line)
        assert "token" in gapless.refuses(line + " --token-file wrong")
        gapless(line + " --token-file own")


def test_without_a_token_no_web_page_is_answered():
    with Server() as server:
        for headers in [{"Origin": "null"}, {"Host": "page.invalid"}]:
            assert "web page" in server.request("GET", "/v1", headers=headers).refusal(403)


def test_the_client_takes_a_good_certificate_and_no_other(gapless):
    options = certify("good", "IP:127.0.0.1")
    misnamed = certify("misnamed", "DNS:other.invalid")
    line = "fill given.npy -o filled.npy --rank 2 --token-file tokens --server"

    def complaint(rest):
        done = subprocess.run([gapless.program, *f"{line} {rest}".split()], capture_output=True)
        assert done.returncode > 0
        assert not Path("filled.npy").exists()
        return done.stderr.decode()

    with Server(f"{misnamed} --token-file tokens") as server:
        assert "mismatch" in complaint(f"{server.url} --ca-cert misnamed.pem")
    with Server(f"{options} --token-file tokens") as server:
        assert server.url.startswith("https://")
        assert "certificate" in complaint(server.url)
        assert "certificate" in complaint(f"{server.url} --ca-cert misnamed.pem")
        assert complaint(server.url.replace("https", "http") + " --patience 0.2")
        gapless(f"{line} {server.url} --ca-cert good.pem")
    assert np.allclose(np.load("filled.npy"), TRUTH, atol=0.05)


def test_a_certificate_needs_its_own_key(gapless):
    certify("one", "IP:127.0.0.1")
    certify("other", "IP:127.0.0.1")
    assert "--cert-key" in gapless.refuses("serve --port 0 --cert one.pem")
    assert "other.key" in gapless.refuses("serve --port 0 --cert one.pem --cert-key other.key")


def test_the_log_holds_nothing_that_a_client_sent():
    with Server("--token-file tokens") as server:
        jobs = [server.job({"Authorization": "Bearer " + TOKENS[0]}) for _ in range(3)]
        jobs[0].put(npy(TRUTH), "rank=2")
        jobs[1].put(npy(np.full((3, 3), 1.2345e200)))
        assert "1.2345" in jobs[1].end()["error"]
        jobs[2].put(npy(TRUTH), "join=telltale&owners=2")
        jobs[2].ask("DELETE")
        server.request("GET", "/telltale", headers={"Authorization": "Bearer telltale"})
        log = server.stop()
    assert [line.split()[2:4] for line in log.splitlines()] == [["job", n] for n in "123"]
    sent = [word for job in jobs for word in (job.path[-16:], job.headers["Gapless-Secret"])]
    assert not any(word in log for word in [*sent, *TOKENS, "telltale", "2345"])
