#!/bin/sh
# Runs clang-tidy on all C++ code, or on the targets under the given folders:
#   tests/lint/tidy.sh tool tests/tool
# It checks the units of build/, in which a target's headers are parsed once.
set -eu

cd "$(dirname "$0")/../.."
build=$PWD/build
if ! grep -qsF "$build/tests/" "$build/compile_commands.json"; then
  echo "$0: build/ lacks the tests; run './build.sh configure' first" >&2
  exit 2
fi

# The .cu entries hold nvcc's flags, and are left to tidy-cuda.sh.
units=$(
  for folder in "${@:-}"; do
    folder=${folder:+${folder%/}/}
    sed -n 's/^ *"file": "\(.*\.\(c\|cpp\|cxx\)\)",\?$/\1/p' "$build/compile_commands.json" |
      grep -F -e "$build/$folder" -e "$PWD/$folder" || true
  done | sort -u
)
if [ -z "$units" ]; then
  echo "$0: no target is defined under: $*" >&2
  exit 2
fi

if git grep -n '^ *typedef ' -- '*.cpp' '*.hpp' '*.cu'; then
  echo "$0: write 'using' instead of 'typedef'" >&2
  exit 1
fi

# The flags are the compiler's, and so are the warnings: -w leaves only clang-tidy's checks.
# Templates that nothing uses, as most of the libraries' are, are not parsed.
echo "$units" | xargs -d '\n' -n 1 -P "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" \
  clang-tidy-22 --quiet -p "$build" --extra-arg=-w --extra-arg=-fno-caret-diagnostics \
  --extra-arg=-fdelayed-template-parsing --extra-arg="-include$PWD/tests/lint/boost_enums.hpp"
