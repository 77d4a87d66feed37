#!/bin/sh
# Tries a tarball as a cluster or a container would: on glibc 2.28 with GCC 8's libraries, from a
# read-only bind mount inside an image that has nothing else of this machine.
# It needs micromamba, and user namespaces. The image is kept in IMAGE_FOLDER.
# Usage: check-old-glibc.sh TARBALL IMAGE_FOLDER
set -eu

fail() {
  echo "$0: $*" >&2
  exit 1
}

fetch() {
  micromamba create --yes --override-channels -c conda-forge --no-deps --prefix "$@" >/dev/null
}

make_image() {
  # Apart, since the programs ask for a newer libgcc than they use.
  fetch "$scratch/parts" sysroot_linux-64=2.28 libstdcxx-ng=8.5 libgcc-ng=8.5
  fetch "$scratch/programs" coreutils=9.5 util-linux=2.36
  new=$scratch/image
  mkdir -p "$new/lib64" "$new/bin" "$new/dev" "$new/proc" "$new/sys" "$new/tmp" "$new/opt/cuperturb"
  cp -L "$scratch"/parts/*/sysroot/lib64/*.so.? "$scratch/parts/lib/libstdc++.so.6" \
    "$scratch/parts/lib/libgcc_s.so.1" "$new/lib64"
  (cd "$scratch/programs/bin" && cp -L env sleep taskset "$new/bin")
  mv "$new" "$image"
}

# in_image [NAME=VALUE]... COMMAND... The mounts end with their private namespace.
in_image() {
  # shellcheck disable=SC2016 # for the inner shell
  unshare --map-root-user --mount sh -euc '
    image=$1 tree=$2
    shift 2
    mount --bind -o ro "$tree" "$image/opt/cuperturb"
    mount -t tmpfs tmpfs "$image/tmp"
    for folder in dev proc sys; do mount --rbind "/$folder" "$image/$folder"; done
    exec unshare --root="$image" --wd=/tmp /bin/env -i PATH=/bin:/opt/cuperturb/bin "$@"
  ' sh "$image" "$tree" "$@"
}

check_binary() {
  versions=$(readelf --version-info "$tree/$1" | sed -n 's/.* Name: GLIBC_\([0-9.]*\).*/\1/p')
  newest=$(echo "$versions" | sort -V | tail -n 1)
  echo "glibc $newest: $1"
  printf '%s\n2.28\n' "$newest" | sort -C -V || fail "$1 needs glibc $newest"
  if readelf --dynamic "$tree/$1" | grep -E 'R(UN)?PATH.*(\[|:)/'; then
    fail "$1 looks for libraries in a folder of the machine that built it"
  fi
  # The C++ API shares the C++ library of its user, whose compiler is a new one.
  case $1 in lib/libcuperturb.so*) return ;; esac
  missing=$(in_image LD_TRACE_LOADED_OBJECTS=1 LD_BIND_NOW=1 LD_WARN=1 \
    /lib64/ld-linux-x86-64.so.2 "/opt/cuperturb/$1" 2>&1) || fail "$1 does not load: $missing"
  if echo "$missing" | grep 'not found\|undefined symbol'; then
    fail "$1 needs more than the image has"
  fi
}

[ $# -eq 2 ] || fail "give a tarball, and a folder for the image"
image=$(realpath -m "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tree=$scratch/tree
mkdir "$tree"
tar -xzf "$1" -C "$tree" --strip-components=1
[ -d "$image" ] || make_image
in_image /lib64/libc.so.6 | grep 'version 2\.28' || fail "the image has no glibc 2.28"

for file in $(cd "$tree" && find bin lib* -type f | sort); do
  if readelf --file-header "$tree/$file" >/dev/null 2>&1; then
    check_binary "$file"
  fi
done

in_image cuperturb doctor | grep 'It loads and writes its trace' || fail "the witness does not load"
demo=$(in_image cuperturb demo) || fail "the demo fails"
echo "$demo" | grep 'stops copies from overlapping' || fail "the demo finds nothing"
status=0
in_image cuperturb run --quick --fail-on affinity -p 'taskset -c 0' -- sleep 0.1 || status=$?
[ $status -eq 1 ] || fail "pinning to one CPU is not found"
echo "$1 runs on glibc 2.28, from a read-only mount"
