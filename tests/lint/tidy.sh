#!/bin/sh
# Runs clang-tidy on all C++ code, or on the targets under the given folders:
#   tests/lint/tidy.sh tool tests/tool
set -eu

cd "$(dirname "$0")/../.."
# Folders of their own, since build/ may be configured without the tests.
unity=$PWD/build-lint/unity
separate=$PWD/build-lint/separate
cmake -S . -B "$unity" -G Ninja -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 >/dev/null
cmake -S . -B "$separate" -G Ninja -DCMAKE_UNITY_BUILD=OFF >/dev/null

# units_of BUILD [FOLDER]... The .cu entries hold nvcc's flags, and are left to tidy-cuda.sh.
units_of() {
  build=$1
  shift
  for folder in "${@:-}"; do
    folder=${folder:+${folder%/}/}
    sed -n 's/^ *"file": "\(.*\.\(c\|cpp\|cxx\)\)",\?$/\1/p' "$build/compile_commands.json" |
      grep -F -e "$build/$folder" -e "$PWD/$folder" || true
  done | sort -u
}

tidy() {
  xargs -r -d '\n' -n 1 -P "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" clang-tidy --quiet \
    --extra-arg=-Wno-unknown-warning-option --extra-arg=-fno-caret-diagnostics "$@"
}

if [ -z "$(units_of "$unity" "$@")" ]; then
  echo "$0: no target is defined under: $*" >&2
  exit 2
fi

status=0
# A unity unit parses a target's headers once, and not once a file.
units_of "$unity" "$@" | tidy -p "$unity" || status=1
# These two checks skip included files, so the few sources that could fail them are parsed alone.
units_of "$separate" "$@" |
  xargs -d '\n' grep -lE '^ *(using [A-Za-z0-9_:]+;|namespace [a-z0-9_]+ =)' |
  tidy -p "$separate" --checks='-*,misc-unused-alias-decls,misc-unused-using-decls' || status=1
exit $status
