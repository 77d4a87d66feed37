#!/bin/sh
# Runs ruff on all Python code and mypy on what is shipped, from an environment of their own.
set -eu

cd "$(dirname "$0")/../.."
tools=build-lint/python
if [ ! -x "$tools/bin/mypy" ]; then
  python3 -m venv "$tools"
  "$tools/bin/pip" install --quiet 'ruff==0.16.*' 'mypy==1.20.*'
fi
"$tools/bin/ruff" check --no-cache tool tests
"$tools/bin/ruff" format --no-cache --check tool tests
"$tools/bin/mypy" --strict --cache-dir=/dev/null tool
