#!/bin/sh
# Builds the wheel for glibc 2.28 into dist/, and checks it. A second run is incremental.
# It needs micromamba, CMake 3.23, Ninja and the CUDA Toolkit. -D options go to CMake.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
build=$root/build-wheel
tools=$build/tools
# shellcheck source=packaging/portable-toolchain.sh
. "$root/packaging/portable-toolchain.sh"

if [ ! -d "$tools" ]; then
  micromamba create --yes --prefix "$tools" --override-channels -c conda-forge \
    python=3.12 pip scikit-build-core=1.1 auditwheel=6 patchelf
fi

# The tag promises GCC 8's C++ library, which lacks parts that libcuperturb.so uses. Without the
# Toolkit the build would succeed, and lack the recorder.
set -- -C"$root/packaging/Portable.cmake" -DCMAKE_SHARED_LINKER_FLAGS=-static-libstdc++ \
  -DCMAKE_REQUIRE_FIND_PACKAGE_CUDAToolkit=ON "$@"
for option; do
  shift
  set -- "$@" "--config-settings=cmake.args=$option"
done
rm -rf "$build/untagged"
"$tools/bin/python" -m pip wheel --verbose --no-build-isolation --no-index \
  --wheel-dir "$build/untagged" --config-settings=build-dir="$build/cmake" "$@" "$root"

# The tree carries its libraries already, so this only refuses a newer symbol and sets the tag.
rm -f "$root"/dist/cuperturb-*.whl
PATH=$tools/bin:$PATH auditwheel repair --plat manylinux_2_28_x86_64 --only-plat \
  --wheel-dir "$root/dist" "$build"/untagged/cuperturb-*.whl
"$root/tests/package/check-wheel.sh" "$root"/dist/cuperturb-*.whl "$root/build-release/image"
