#!/bin/sh
# Installs what is missing, builds into build/, and runs the demo or the tests.
set -eu

root=$(cd "$(dirname "$0")" && pwd)
build=$root/build
# shellcheck source=cmake/install-packages.sh
. "$root/cmake/install-packages.sh"

usage() {
  cat <<'END'
Usage: ./build.sh [demo | test | configure] [-DNAME=VALUE]...

  (nothing)   build build/bin/cuperturb
  demo        show what it finds; a first build is quick, and hardly optimizes the program
  test        build it and the tests, then run them; without a GPU the GPU tests are skipped
  configure   only configure build/, with the tests, for an editor or clang-tidy

On Debian and Ubuntu, missing packages are installed first. The CUDA Toolkit is used if it is there
and is never installed. -D options go to CMake, for example:

  -DCUPERTURB_WITH_CUDA=OFF      ignore the CUDA Toolkit
  -DCUDAToolkit_ROOT=/opt/cuda   use this one

CMAKE_BUILD_PARALLEL_LEVEL=N limits the number of compilers that run at once.
CTEST_PARALLEL_LEVEL=1 runs one test at a time.
CUPERTURB_INSTALL_PACKAGES=no installs nothing, for dependencies that come from elsewhere.
END
}

action=build
case ${1-} in
  demo | test | configure)
    action=$1
    shift
    ;;
esac
for option; do
  case $option in
    -D?*) ;;
    -h | --help | help)
      usage
      exit 0
      ;;
    *)
      echo "build.sh: unknown argument '$option'; './build.sh --help' lists them" >&2
      exit 2
      ;;
  esac
done

with_tests=OFF
packages=$build_packages
if [ "$action" = test ] || [ "$action" = configure ]; then
  with_tests=ON
  packages="$packages $test_packages"
fi
# shellcheck disable=SC2086 # one word for each package
install_packages $packages

if ! command -v nvcc >/dev/null && [ -x /usr/local/cuda/bin/nvcc ]; then
  PATH=$PATH:/usr/local/cuda/bin
fi
# A folder that is configured already keeps its generator: CMake refuses to change it.
if [ ! -f "$build/CMakeCache.txt" ] && command -v ninja >/dev/null; then
  set -- -G Ninja "$@"
fi
# The demo alone keeps what is there, so that it never undoes an optimized build.
if [ "$action" != demo ]; then
  set -- -DCUPERTURB_FIRST_LOOK=OFF "$@"
elif [ ! -f "$build/CMakeCache.txt" ]; then
  set -- -DCUPERTURB_FIRST_LOOK=ON "$@"
fi
# Left from a build with tests, this would let ctest run programs that are no longer rebuilt.
rm -f "$build/CTestTestfile.cmake"
cmake -S "$root" -B "$build" -DCMAKE_UNITY_BUILD=ON -DBUILD_TESTING=$with_tests "$@"
if [ "$action" = configure ]; then
  exit 0
fi
cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"

case $action in
  demo)
    "$build/bin/cuperturb" demo
    if grep -qx 'CUPERTURB_FIRST_LOOK:BOOL=ON' "$build/CMakeCache.txt"; then
      echo "The program is $build/bin/cuperturb. './build.sh' optimizes it, for large traces."
    fi
    ;;
  test)
    # Two slots for each core: see cmake/Suites.cmake.
    exec ctest --test-dir "$build" --output-on-failure --no-tests=error \
      --parallel "${CTEST_PARALLEL_LEVEL:-$(($(nproc) * 2))}"
    ;;
  build) echo "Built $build/bin/cuperturb. './build.sh demo' shows what it does." ;;
esac
