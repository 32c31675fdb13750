#!/usr/bin/env bash
# Installs what is missing, builds everything and runs every test. Arguments go to CMake.
# GPU tests skip where there is no GPU; with GAPLESS_REQUIRE_GPU=1 they fail instead.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/dependencies.sh develop
scripts/build.sh -DGAPLESS_TESTS=ON -DGAPLESS_PYTHON=ON -DPython_EXECUTABLE="$PWD/.venv/bin/python" "$@"

# The package is tested as it is installed. Its wheel takes what has just been compiled.
pip=(.venv/bin/python -m pip --quiet --disable-pip-version-check)
rm -rf build/wheel
"${pip[@]}" wheel . --no-build-isolation --no-deps --config-settings=build-dir=build --wheel-dir build/wheel
"${pip[@]}" install --no-deps --force-reinstall build/wheel/*.whl

ctest --test-dir build --parallel "$(nproc)" --output-on-failure
.venv/bin/python -m pytest -ra --numprocesses "$(nproc)" tests
