#!/bin/sh
# Runs ruff on all Python code, and mypy on what is shipped and on some of the tests.
set -eu

cd "$(dirname "$0")/../.."
# Debian has no ruff, so both come from conda-forge unless they are installed.
tools=$PWD/build-lint/python
PATH=$PATH:$tools/bin
if ! command -v ruff >/dev/null || ! command -v mypy >/dev/null; then
  if ! command -v micromamba >/dev/null; then
    echo "$0: install ruff and mypy, or micromamba to fetch them" >&2
    exit 2
  fi
  micromamba create --yes --quiet --prefix "$tools" -c conda-forge ruff=0.16 mypy=1.20
fi
ruff check --no-cache examples python tool tests
ruff format --no-cache --check examples python tool tests
mypy --strict --cache-dir=/dev/null python tool tests/golden tests/lint tests/manual
