#!/bin/sh
# Runs clang-tidy on all C++ code, or on the targets under the given folders:
#   tests/lint/tidy.sh tool tests/tool
# It checks the units of a unity build, which parse each target's headers once and not once a file.
set -eu

cd "$(dirname "$0")/../.."
# A folder of its own, since build/ may be configured without the tests or without unity.
build=$PWD/build-lint
cmake -S . -B "$build" -G Ninja -DCMAKE_UNITY_BUILD=ON -DBUILD_TESTING=ON >/dev/null

# The .cu entries hold nvcc's flags, and are left to tidy-cuda.sh.
units=$(sed -n 's/^ *"file": "\(.*\.\(c\|cpp\|cxx\)\)",\?$/\1/p' "$build/compile_commands.json")
if [ $# -gt 0 ]; then
  units=$(for folder; do
    echo "$units" | grep -F -e "$build/${folder%/}/" -e "$PWD/${folder%/}/" || true
  done)
fi
if [ -z "$units" ]; then
  echo "$0: no target is defined under: $*" >&2
  exit 2
fi

echo "$units" | sort -u | xargs -d '\n' -n 1 -P "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" \
  clang-tidy --quiet -p "$build" --extra-arg=-Wno-unknown-warning-option \
  --extra-arg=-fno-caret-diagnostics
