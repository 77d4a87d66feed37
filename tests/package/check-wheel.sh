#!/bin/sh
# Installs a wheel into a new virtual environment, with no index, and tries it there and on
# glibc 2.28. That image is kept in IMAGE_FOLDER; see check-old-glibc.sh.
# Usage: check-wheel.sh WHEEL IMAGE_FOLDER
set -eu

fail() {
  echo "$0: $*" >&2
  exit 1
}

[ $# -eq 2 ] || fail "give a wheel, and a folder for the image"
wheel=$(realpath "$1")
image=$(realpath -m "$2")
here=$(realpath "$(dirname "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Such a file could shadow another package's. auditwheel adds some for a library that is missing.
if python3 -c 'import sys, zipfile; print(*zipfile.ZipFile(sys.argv[1]).namelist(), sep="\n")' \
  "$wheel" | grep -Ev '^cuperturb(-[^/]*\.dist-info)?/'; then
  fail "these files lie outside the package"
fi

python3 -m venv environment
environment/bin/pip install --quiet --no-index "$wheel"
tree=$(echo environment/lib/python3*/site-packages/cuperturb)
for file in py.typed lib/cuperturb/libcuperturb_recorder.so lib/cmake/cuperturb/cuperturbConfig.cmake \
  lib/libcuperturb.so share/cuperturb/torch/sitecustomize.py share/man/man1/cuperturb.1 \
  share/doc/cuperturb/licenses/simdjson.txt; do
  [ -e "$tree/$file" ] || fail "the wheel lacks $file"
done
"$tree/libexec/cuperturb/copy-overlap" --help >/dev/null || fail "the workloads do not start"
environment/bin/cuperturb demo | grep 'stops copies from overlapping' || fail "the demo finds nothing"
environment/bin/python -c '
import cuperturb
result = cuperturb.run(["sleep", "0.1"], profilers=["taskset -c 0"], quick=True, fail_on="affinity")
assert result.exit_status == 1, result' || fail "pinning to one CPU is not found from Python"

tar -cf - -C "$tree/.." cuperturb | gzip --fast >tree.tar.gz
"$here/check-old-glibc.sh" tree.tar.gz "$image"
echo "$wheel works"
