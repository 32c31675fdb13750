"""32 clients, each with a table of its own, against a server that has room for far fewer.

A quarter run `gapless fill --server`. The others speak HTTP, never wait long after a refusal, and
cut every fifth upload short.
"""

import http.client
import io
import json
import re
import secrets
import socket
import subprocess
import time
import urllib.request
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
from large_file import PROGRAM

CLIENTS = 32
HELD_MIB = 8
WORKING_MIB = 16
# For the program's code, its threads' stacks and their heaps.
SPARE_MIB = 40
LIMITS = f"--max-queue 8 --max-held {HELD_MIB}M --memory {WORKING_MIB}M"


class Client:
    def __init__(self, url: str, number: int) -> None:
        self.url = url
        self.address = ("127.0.0.1", urlsplit(url).port or 0)
        self.number = number
        random = np.random.default_rng(number)
        self.truth = random.normal(size=(150 + 12 * number, 3)) @ random.normal(size=(3, 200))
        self.path = Path(f"given{number}.npy")
        np.save(self.path, np.where(random.random(self.truth.shape) < 0.6, self.truth, np.nan))
        self.secret = secrets.token_hex(16)

    def check(self, result: bytes) -> str:
        error = np.linalg.norm(np.load(io.BytesIO(result)) - self.truth)
        assert error < 0.01 * np.linalg.norm(self.truth), "a wrong result"
        return "answered"

    def run_command(self) -> str:
        line = f"fill {self.path} -o - --server {self.url} --rank 3 --patience 10 --threads 1"
        done = subprocess.run([PROGRAM, *line.split()], capture_output=True, timeout=300)
        if done.returncode == 0:
            return self.check(done.stdout)
        assert done.returncode == 1 and b"try again later" in done.stderr, done.stderr
        return "refused"

    def ask(self, method: str, target: str, body: bytes | None = None) -> tuple[int, bytes]:
        with closing(http.client.HTTPConnection(*self.address, timeout=300)) as connection:
            connection.request(method, target, body, {"Gapless-Secret": self.secret})
            response = connection.getresponse()
            return response.status, response.read()

    def speak_http(self) -> str:
        job = "/v1/jobs/" + secrets.token_hex(8)
        status, answer = self.ask("PUT", job + "?rank=3", self.path.read_bytes())
        if status in (429, 503):
            time.sleep(0.2)
            return "refused"
        assert status == 201, answer
        while json.loads(answer)["state"] in ("queued", "running"):
            answer = self.ask("GET", job + "?wait=30")[1]
        status, answer = self.ask("GET", job + "/result")
        assert status == 200, answer
        assert self.ask("DELETE", job)[0] == 204
        return self.check(answer)

    def cut_upload(self) -> str:
        body = self.path.read_bytes()
        head = f"PUT /v1/jobs/cut HTTP/1.1\r\nHost: localhost\r\nGapless-Secret: {self.secret}\r\n"
        head += f"Content-Length: {len(body)}\r\n\r\n"
        with socket.create_connection(self.address, timeout=300) as connection:
            connection.sendall(head.encode() + body[:20_000])
        return "cut"

    def work(self, deadline: float) -> Counter[str]:
        outcomes: Counter[str] = Counter()
        while time.monotonic() < deadline or not outcomes:
            if self.number % 4 == 0:
                outcomes[self.run_command()] += 1
            else:
                outcomes[self.cut_upload() if outcomes.total() % 5 == 4 else self.speak_http()] += 1
        return outcomes


def peak_mib(process: int) -> float:
    status = Path(f"/proc/{process}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024


def metric(url: str, name: str) -> int:
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
        url + "/metrics"
    ) as page:
        return int(re.findall(rf"\ngapless_{name} (\d+)", page.read().decode())[0])


def run(url: str, process: int, seconds: float) -> dict[str, object]:
    clients = [Client(url, number) for number in range(CLIENTS)]
    idle = peak_mib(process)
    deadline = time.monotonic() + seconds
    with ThreadPoolExecutor(CLIENTS) as pool:
        outcomes = sum(pool.map(lambda client: client.work(deadline), clients), Counter[str]())
    while metric(url, "held_bytes") > 0:
        assert time.monotonic() < deadline + 300, "memory was not given back"
        time.sleep(0.05)
    assert metric(url, "jobs_started_total") == outcomes["answered"] > 0
    peak = peak_mib(process)
    assert peak < idle + HELD_MIB + WORKING_MIB + SPARE_MIB, f"a peak of {peak:.0f} MiB"
    return {
        "Seconds": f"{seconds:g}",
        "Answered, and right": outcomes["answered"],
        "Refused": outcomes["refused"],
        "Cut by the client": outcomes["cut"],
        "Memory when idle": f"{idle:.0f} MiB",
        "At its peak": f"{peak:.0f} MiB",
    }
