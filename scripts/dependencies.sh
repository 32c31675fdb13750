#!/usr/bin/env bash
# Installs what is missing on Debian 12 or Ubuntu 24.04.
#   scripts/dependencies.sh          what the program needs
#   scripts/dependencies.sh develop  also what tests, linters and benchmarks need, Python's in .venv
#   scripts/dependencies.sh fuzz     also what the sanitizers and the fuzzer need
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(g++ cmake ninja-build libeigen3-dev libcli11-dev libfmt-dev nlohmann-json3-dev zlib1g-dev
  libpng-dev libjpeg-dev libexpat1-dev libssl-dev libboost-dev libopenmpi-dev openmpi-bin tzdata)
if [[ ${1:-} == develop ]]; then
  packages+=(git libgtest-dev openssl python3 python3-dev python3-venv)
elif [[ ${1:-} == fuzz ]]; then
  packages+=(clang-19 libclang-rt-19-dev libgtest-dev)
fi

if command -v dpkg-query >/dev/null; then
  missing=()
  for package in "${packages[@]}"; do
    status=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null || true)
    [[ $status == installed ]] || missing+=("$package")
  done
  if ((${#missing[@]})); then
    echo "Installing ${missing[*]}"
    as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
  fi
else
  echo "This system has no apt. Gapless needs the equivalents of: ${packages[*]}" >&2
fi

if [[ ${1:-} == develop ]] && ! cmp -s requirements-dev.txt .venv/requirements-dev.txt; then
  python3 -m venv .venv
  .venv/bin/pip install --quiet --disable-pip-version-check --requirement requirements-dev.txt
  cp requirements-dev.txt .venv/
fi
