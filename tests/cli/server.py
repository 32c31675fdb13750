"""The real `gapless serve` on loopback, and plain HTTP to talk to it."""

import http.client
import io
import json
import secrets
import signal
import subprocess
import tempfile
import time
import zlib
from dataclasses import dataclass
from urllib.parse import urlsplit

import numpy as np
from conftest import PROGRAM


def wait_until(holds, seconds=120):
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def npy(*arrays):
    body = io.BytesIO()
    for array in arrays:
        np.save(body, array)
    return body.getvalue()


def checksum(body):
    return {"Gapless-CRC32": f"{zlib.crc32(body):08x}"}


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self):
        return json.loads(self.body)

    def array(self):
        assert self.status == 200, self.body
        assert checksum(self.body).items() <= dict(self.headers).items()
        return np.load(io.BytesIO(self.body))

    def refusal(self, status):
        assert self.status == status, self.body
        return self.json()["error"]


class Server:
    """Runs from its making until `stop`, or the end of its `with` block."""

    def __init__(self, options="", port=0):
        self.errors = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.process = subprocess.Popen(
            [PROGRAM, "serve", "--json", "--port", str(port), *options.split()],
            stdout=subprocess.PIPE,
            stderr=self.errors,
            text=True,
        )
        line = self.process.stdout.readline()
        assert line, self.stop()
        self.url = json.loads(line)["url"]
        self.port = urlsplit(self.url).port

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.stop(signal.SIGKILL if failure[0] else signal.SIGTERM)
        self.errors.close()
        assert self.process.returncode in (0, -signal.SIGKILL)

    def stop(self, by=signal.SIGTERM):
        """Returns the log."""
        self.process.send_signal(by)
        self.process.wait(60)
        self.process.stdout.close()
        self.errors.seek(0)
        return self.errors.read()

    def request(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())
        finally:
            connection.close()

    def metrics(self, headers=None):
        """Such as {'jobs{state="queued"}': 0.0}."""
        lines = self.request("GET", "/metrics", headers=headers).body.decode().splitlines()
        samples = (line.removeprefix("gapless_").split() for line in lines if line[0] != "#")
        return {name: float(value) for name, value in samples}

    def await_metric(self, name, value):
        wait_until(lambda: self.metrics().get(name) == value)

    def job(self, headers=None):
        return Job(self, headers)


class Job:
    """An id and a secret."""

    def __init__(self, server, headers=None):
        self.server = server
        self.path = "/v1/jobs/" + secrets.token_hex(8)
        self.headers = {"Gapless-Secret": secrets.token_hex(16)} | (headers or {})

    def ask(self, method, tail="", body=None, headers=None):
        return self.server.request(method, self.path + tail, body, self.headers | (headers or {}))

    def put(self, body, query="", headers=None):
        return self.ask("PUT", "?" + query, body, checksum(body) | (headers or {}))

    def end(self):
        """The last status."""
        while (status := self.ask("GET", "?wait=30").json())["state"] not in ("done", "failed"):
            pass
        return status

    def result(self):
        assert (status := self.end())["state"] == "done", status
        return self.ask("GET", "/result").array()
