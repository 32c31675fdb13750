#!/usr/bin/env bash
# Builds build/sanitized with the address and undefined-behaviour sanitizers, runs the tests of
# reading and writing there, and fuzzes each parser.
#   scripts/fuzz.sh [SECONDS [TARGET...]]
# Without SECONDS each target only reads its seeds, so that the verdict is the same every time.
# The inputs found, and any that shows a fault, stay in build/sanitized/inputs.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/dependencies.sh fuzz
build=build/sanitized
cmake -S . -B $build -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++-19 \
  -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only" \
  -DGAPLESS_SANITIZE=ON -DGAPLESS_TESTS=ON -DGAPLESS_CUDA=OFF -DGAPLESS_MPI=OFF -DGAPLESS_BENCH=OFF
cmake --build $build --parallel "$(nproc)" --target gapless_fuzz test_io
$build/test_io --gtest_brief=1

length=-runs=0
if (($#)); then
  length=-max_total_time=$1
  shift
fi
for target in ${*:-$($build/gapless_fuzz)}; do
  echo "Fuzzing $target"
  mkdir -p "$build/inputs/$target"
  $build/gapless_fuzz "$target" "$build/inputs/$target" "$length" -verbosity=0 -timeout=120 \
    -rss_limit_mb=4096 -artifact_prefix="$build/inputs/fault-of-$target-"
done
