#!/bin/sh
# Runs shellcheck on every shell script that git does not ignore.
set -eu

cd "$(dirname "$0")/../.."
scripts=$(git ls-files --cached --others --exclude-standard -- '*.sh' .ci/run)
echo "$scripts" | xargs -d '\n' shellcheck --external-sources
