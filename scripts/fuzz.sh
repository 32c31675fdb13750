#!/usr/bin/env bash
# Builds with the address and undefined-behaviour sanitizers, runs the tests of reading and writing
# under them, and fuzzes each parser.
#   scripts/fuzz.sh [SECONDS [TARGET...]]
# Without SECONDS each target only reads its seeds, so that the verdict is the same every time.
# With it, the inputs found and any that shows a fault stay in build/fuzzing/inputs.
set -euo pipefail
cd "$(dirname "$0")/.."

if (($#)); then
  build=build/fuzzing length=-max_total_time=$1 flags="-O1 -fsanitize=fuzzer-no-link"
  shift
else
  # Slower to run, but compiled in a third of the time.
  build=build/sanitized length=-runs=0 flags="-O0 -fsanitize-address-outline-instrumentation"
fi

scripts/dependencies.sh fuzz
cmake -S . -B $build -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++-19 \
  -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="$flags -gline-tables-only" \
  -DGAPLESS_SANITIZE=ON -DGAPLESS_TESTS=ON -DGAPLESS_CUDA=OFF -DGAPLESS_MPI=OFF -DGAPLESS_BENCH=OFF
scripts/on_huge_pages.sh cmake --build $build --parallel "$(nproc)" --target gapless_fuzz test_io
ASAN_SYMBOLIZER_PATH=$(command -v addr2line)
export ASAN_SYMBOLIZER_PATH
$build/test_io --gtest_brief=1

for target in ${*:-$($build/gapless_fuzz)}; do
  echo "Fuzzing $target"
  mkdir -p "$build/inputs/$target"
  $build/gapless_fuzz "$target" "$build/inputs/$target" "$length" -verbosity=0 -timeout=120 \
    -rss_limit_mb=4096 -artifact_prefix="$build/inputs/fault-of-$target-"
done
