"""Owners as processes of their own, in the test's folder."""

import json
import subprocess
from contextlib import ExitStack

import numpy as np
from conftest import PROGRAM

NAMES = ["alice", "bob", "carol", "dave", "erin", "frank", "grace", "heidi"]


class Owners(ExitStack):
    """Owner NAME reads NAME.ENDING and writes NAME.filled.ENDING."""

    def __init__(self, gapless, server, count=3):
        super().__init__()
        self.url = server.url
        self.names = NAMES[:count]
        self.ending = "npy"
        for name in self.names:
            gapless(f"identity -o {name}.key")
        self.group = gapless.json("group -o group.json " + " ".join(f"{n}.pub" for n in self.names))

    def deal(self, table):
        parts = np.array_split(table, len(self.names), axis=1)
        for name, part in zip(self.names, parts, strict=True):
            np.save(f"{name}.npy", part)

    def line(self, name, options=""):
        return (
            f"federate {name}.{self.ending} -o {name}.filled.{self.ending} --server {self.url} "
            f"--group group.json --identity {name}.key {options}"
        )

    def start(self, name, options=""):
        command = [PROGRAM, *self.line(name, options).split(), "--json"]
        pipe = subprocess.PIPE
        process = self.enter_context(subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True))
        self.callback(process.kill)
        return process

    def start_all(self, options="", **own_options):
        return [self.start(name, f"{options} {own_options.get(name, '')}") for name in self.names]

    def run(self, options="", **own_options):
        """Returns what each one tells."""
        return [told_by(process) for process in self.start_all(options, **own_options)]

    def filled(self, stem="filled"):
        return np.hstack([np.load(f"{name}.{stem}.npy") for name in self.names])


def told_by(process):
    told, errors = process.communicate(timeout=600)
    assert process.returncode == 0, errors
    return json.loads(told)


def complaint_of(process, status=1):
    told, errors = process.communicate(timeout=120)
    assert (process.returncode, told) == (status, ""), errors
    return errors
