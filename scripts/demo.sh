#!/usr/bin/env bash
# Builds Gapless, fills a made-up week of network traffic, and checks the fills against the truth.
# Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/build.sh "$@"
demo=build/demo
mkdir -p $demo

step() {
  printf '\n== %s\n' "$1"
  shift
  echo "\$ $*"
  "$@"
}

step "A week of traffic between routers, with lost polls and outages" \
  build/gapless generate traffic -o $demo/traffic.csv --truth $demo/truth.csv
step "Fill the holes; Gapless hides some known cells to estimate its own error" \
  build/gapless fill $demo/traffic.csv -o $demo/filled.csv --report $demo/report.html

printf '\n== The example is made up, so the fills can be checked\n'
paste -d, $demo/traffic.csv $demo/filled.csv $demo/truth.csv | awk -F, '
  NR == 1 { width = NF / 3; split($0, name); next }
  {
    for (i = 2; i <= width; i++) {
      if ($i != "") continue
      fill = $(i + width); truth = $(i + 2 * width)
      if (++holes % 5000 == 1)
        printf "%s  %-10s filled %8.1f   truth %8.1f\n", $1, name[i], fill, truth
      error += fill > truth ? fill - truth : truth - fill; total += truth
    }
  }
  END { printf "Over all %d holes, the true error (NMAE) is %.2f%%.\n", holes, 100 * error / total }'

printf '\n== What next\n'
echo "See the holes and the fills in a browser:  file://$PWD/$demo/report.html"
echo "Score every method:  build/gapless compare $demo/traffic.csv"
echo "Fill your own file:  build/gapless fill YOURS.csv -o filled.csv --report page.html"
