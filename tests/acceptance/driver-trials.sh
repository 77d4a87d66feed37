#!/bin/sh
# Tries a copy of the installed driver, and one with a tenth planted in a call and in a kernel.
# Needs a GPU. Fails unless no change is found in the first, and both faults are named in the second.
#   driver-trials.sh BUILD_TREE LIBCUDA RESULT [OPTION OF SUITE]...
set -eu

cuperturb=$1/bin/cuperturb
installed=$(realpath "$2")
result=$3
drivers=$(mktemp -d)
trap 'rm -rf "$drivers"' EXIT
mkdir "$drivers/copy"
cp "$installed" "$drivers/copy"
ln -s "$(basename "$installed")" "$drivers/copy/libcuda.so.1"
"$(dirname "$0")/plant.sh" "$1/tests/acceptance/planted/libcuda.so.1" "$installed" \
  "$drivers/planted" cuMemsetD8Async 0.1 spin 0.1
shift 3

"$cuperturb" suite --driver "$drivers/copy" --driver "$drivers/planted" -o "$result" "$@"
"$cuperturb" report "$result" --format json | python3 -c '
import json, sys
found = [(change["driver"], change["subject"]) for change in json.load(sys.stdin)["changes"]
         if change["status"] == "found" and not change["harmless"]]
assert all(driver == "planted" for driver, _ in found), found
for fault in "cuMemsetD8Async", "spin":
    assert any(fault in subject for _, subject in found), f"{fault} is not named"'
