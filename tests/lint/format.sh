#!/bin/sh
# Checks the layout of every C++ and CUDA file; with --fix, corrects it.
set -eu

case ${1-} in
  '') set -- --dry-run --Werror ;;
  --fix) set -- -i ;;
  *)
    echo "Usage: $0 [--fix]" >&2
    exit 2
    ;;
esac

cd "$(dirname "$0")/../.."
find analysis include injection tests tool workloads \
  \( -name '*.[ch]pp' -o -name '*.[ch]' -o -name '*.cu' -o -name '*.cuh' \) \
  -exec clang-format "$@" {} +
