#!/bin/sh
# Runs clang-tidy on the given .cu files, or on all of the project's. The compilation database is of
# no use for them: it holds nvcc's flags. The host pass parses and checks device code too.
set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
toolkit=${CUDA_HOME:-$(dirname "$(dirname "$(command -v nvcc || echo /usr/local/cuda/bin/nvcc)")")}
if [ ! -f "$toolkit/include/cuda_runtime.h" ]; then
  echo "Skipped: there is no CUDA Toolkit in $toolkit, so the .cu files are not checked."
  exit 0
fi
if [ $# -eq 0 ]; then
  set -- "$root"/workloads/kernels/*.cu "$root"/tests/standalone/*.cu
fi

exec clang-tidy-22 --quiet "$@" -- -x cuda -std=c++17 --cuda-host-only -nocudainc -nocudalib \
  -Wno-unknown-cuda-version -I "$root" -isystem "$toolkit/include" \
  -include "$root/tests/lint/cuda_builtins.hpp"
