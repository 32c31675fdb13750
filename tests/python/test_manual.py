"""The guides, and the examples in the help, are run as they stand."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from samples import BUILD, command

DOCS = BUILD.parent / "docs"


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{BUILD}:{os.environ['PATH']}")


def shell(script):
    done = subprocess.run(["bash", "-ec", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.parametrize("name", ["operator", "transport"])
def test_a_guide_to_the_command(name):
    script = "\n".join(re.findall(r"^    .*", (DOCS / f"guide-{name}.md").read_text(), re.M))
    shell(script)
    written = re.findall(r"(?:-o|--report|--vertices) (\S+)", script)
    assert len(written) > 5
    assert all(Path(path).stat().st_size > 100 for path in written)


def test_the_guide_to_python():
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / "guide-python.md").read_text(), re.S)
    Path("guide.py").write_text("\n".join(blocks))
    assert "NMAE" in shell(f"'{sys.executable}' guide.py").stdout


def test_each_help_has_an_example_that_works():
    names = re.findall(r"^  ([a-z]+) {2,}", command("--help").stdout, re.M)
    examples = {
        name: shell(f"gapless {name} --help").stdout.split("Example:\n")[-1] for name in names
    }
    assert all(len(example.split()) > 2 for example in examples.values())
    Path("ports.csv").write_text("id,value\np1,1\np2,2\n")
    Path("rules.csv").write_text("source,target\np1,r\np2,r\n")
    shell("gapless generate network -o links.csv; gapless generate trips -o trips.csv")
    shell("gapless identity -o bob.key; gapless identity -o carol.key")
    shell(examples.pop("generate").strip() + " --rows 100")
    shell(examples.pop("mask") + "gapless fill masked.npy -o completed.npy --rank 6")
    del examples["serve"], examples["federate"]  # They would wait for others.
    shell("".join(examples.values()))
    assert Path("routers.csv").read_text().endswith("r,3\n")
