#!/usr/bin/env bash
# Checks the form of all code. Run it after scripts/test.sh, whose build it reads.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/dependencies.sh develop
export PATH="$PWD/.venv/bin:$PATH"

git ls-files -z '*.cpp' '*.hpp' '*.cu' '*.cuh' | xargs -0 clang-format --dry-run --Werror
ruff check
ruff format --check
mypy
# Whatever was compiled: under GAPLESS_UNITY, one file that includes a whole layer.
# It is read without the precompiled headers, so an include that it lacks still shows.
mkdir -p build/lint
sed -E 's/ -include (\\"[^"]*|[^ "]*)cmake_pch\.hxx(\\")?//' build/compile_commands.json >build/lint/compile_commands.json
sed -En '/cmake_pch/d; s/^ *"file": "(.*\.(cpp|cxx))",?$/\1/p' build/compile_commands.json | sort -u |
  scripts/on_huge_pages.sh xargs -d '\n' -P "$(nproc)" -n 1 clang-tidy -p build/lint --quiet

# The fuzz targets are compiled only by scripts/fuzz.sh.
for unit in build/sanitized/tests/fuzz/CMakeFiles/*/Unity/*.cxx; do
  if [[ -e $unit ]]; then clang-tidy -p build/sanitized --quiet "$unit"; fi
done

# clang cannot read the options of nvcc, so CUDA files are given theirs here.
nvcc=$(sed -n 's/^CMAKE_CUDA_COMPILER:[A-Z]*=//p' build/CMakeCache.txt)
if [[ -x $nvcc && -e build/libgapless_cuda.so ]]; then
  toolkit=$(dirname "$(dirname "$(realpath "$nvcc")")")
  git ls-files -z '*.cu' | scripts/on_huge_pages.sh xargs -0 -P "$(nproc)" -I {} clang-tidy --quiet {} -- \
    -std=c++20 -x cuda --cuda-host-only -nocudalib --cuda-path="$toolkit" \
    -isystem "$toolkit/include/cccl" -Wno-unknown-cuda-version -Iinclude -Isrc -DGAPLESS_VERSION='""'
fi
echo "All checks of form passed."
