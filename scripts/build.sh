#!/usr/bin/env bash
# Builds build/gapless, and the CUDA back end where nvcc is installed. Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/dependencies.sh
cmake -S . -B build -G Ninja --log-level=WARNING "$@"
scripts/on_huge_pages.sh cmake --build build --parallel "$(nproc)"
