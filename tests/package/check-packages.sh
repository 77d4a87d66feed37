#!/bin/sh
# Unpacks each tarball and .deb of a folder somewhere else, and runs the demo from there.
# Usage: check-packages.sh FOLDER
set -eu

fail() {
  echo "$0: $*" >&2
  exit 1
}

check_tree() {
  for file in share/man/man1/cuperturb.1 share/bash-completion/completions/cuperturb \
    lib/cmake/cuperturb/cuperturbConfig.cmake lib/libcuperturb.so include/cuperturb/analyze.hpp; do
    [ -s "$1/$file" ] || fail "$package lacks $file"
  done
  (cd "$scratch" && "$1/bin/cuperturb" demo >demo.txt) || fail "the demo of $package fails"
  grep -q 'stops copies from overlapping' "$scratch/demo.txt" ||
    fail "the demo of $package finds no loss of overlap"
  echo "The demo runs from $package"
}

[ $# -eq 1 ] || fail "give the folder that holds the packages"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for package in "$1"/cuperturb*.tar.gz; do
  [ -f "$package" ] || fail "$1 holds no tarball"
  mkdir "$scratch/tree"
  tar -xzf "$package" -C "$scratch/tree" --strip-components=1
  check_tree "$scratch/tree"
  rm -rf "$scratch/tree"
done

# CPack makes one only where Debian's tools are installed.
for package in "$1"/cuperturb*.deb; do
  [ -f "$package" ] || continue
  dpkg-deb --field "$package" Depends | grep -q libc6 || fail "$package names no dependencies"
  dpkg-deb --extract "$package" "$scratch/tree"
  check_tree "$scratch/tree/usr"
  rm -rf "$scratch/tree"
done
