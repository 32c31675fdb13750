"""What is installed works away from the checkout."""

import subprocess
import sys
from pathlib import Path

import pytest
from samples import BUILD

HAS_CUDA = (BUILD / "libgapless_cuda.so").exists()


@pytest.fixture
def run(tmp_path):
    def in_own_folder(*line):
        done = subprocess.run(line, capture_output=True, text=True, cwd=tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return in_own_folder


def test_an_outside_program_finds_the_library(run, tmp_path):
    run("cmake", "--install", BUILD, "--prefix", "prefix")
    source = Path(__file__).with_name("outside")
    run(
        "cmake",
        "-S",
        source,
        "-B",
        "outside",
        "-G",
        "Ninja",
        f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix",
    )
    run("cmake", "--build", "outside")
    told = run("outside/outside")
    assert told.startswith("4\n")
    for devices in (told, run("prefix/bin/gapless", "devices")):
        assert ("did not load" not in devices) == HAS_CUDA


def test_the_wheel_works_in_a_new_environment(run, tmp_path):
    (wheel,) = BUILD.glob("wheel/*.whl")
    run(sys.executable, "-m", "venv", "--without-pip", "new")
    run(sys.executable, "-m", "pip", "--python", "new/bin/python", "install", "--no-deps", wheel)
    run("new/bin/gapless", "generate", "traffic", "--rows", "100", "-o", "in.csv")
    assert "NMAE" in run("new/bin/gapless", "fill", "in.csv", "-o", "out.csv")
    assert ("did not load" not in run("new/bin/gapless", "devices")) == HAS_CUDA

    (module,) = tmp_path.glob("new/lib/*/site-packages/gapless/_core*.so")
    needs = [line for line in run("ldd", module).splitlines() if "=>" in line]
    foreign = {line.split(".so")[0].strip() for line in needs if str(tmp_path) not in line}
    assert foreign <= {
        f"lib{name}"
        for name in ("c", "crypto", "expat", "gcc_s", "m", "ssl", "stdc++", "z", "zstd")
    }


def test_missing_libraries_are_named_in_one_line(tmp_path):
    absent = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("fmt", "PNG")]
    line = ["cmake", "-S", BUILD.parent, "-B", tmp_path, "-G", "Ninja", *absent]
    done = subprocess.run(line, capture_output=True, text=True)
    assert done.returncode != 0
    assert "sudo apt-get install libfmt-dev libpng-dev\n" in done.stderr
