#!/usr/bin/env bash
# Runs a build or a linter on huge pages, which saves compilers up to a tenth of their time.
GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=67108864 exec "$@"
