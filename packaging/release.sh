#!/bin/sh
# Builds the tarball and the .deb of a release into build-release/packages, and checks them.
# They run on glibc 2.28, and their workloads on every GPU that the CUDA Toolkit supports.
# It needs micromamba, CMake 3.23, Ninja and the Toolkit. -D options go to CMake.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
build=$root/build-release
# shellcheck source=packaging/portable-toolchain.sh
. "$root/packaging/portable-toolchain.sh"

cmake -S "$root" -B "$build" -G Ninja -C "$root/packaging/Portable.cmake" -DCMAKE_UNITY_BUILD=ON \
  -DBUILD_TESTING=OFF "$@"
cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"

rm -rf "$build/packages"
cpack --config "$build/CPackConfig.cmake"
"$root/tests/package/check-packages.sh" "$build/packages"
"$root/tests/package/check-old-glibc.sh" "$build"/packages/cuperturb*.tar.gz "$build/image"
