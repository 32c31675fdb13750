#!/usr/bin/env bash
# Installs what is missing, builds everything and runs every test. Arguments go to CMake.
# GPU tests skip where there is no GPU; with GAPLESS_REQUIRE_GPU=1 they fail instead.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/dependencies.sh develop
scripts/build.sh -DGAPLESS_TESTS=ON "$@"
ctest --test-dir build --parallel "$(nproc)" --output-on-failure
.venv/bin/python -m pytest -ra tests
