#!/bin/sh
# Builds the tarball and the .deb of a release into build-release/packages, and checks them.
# They run on glibc 2.28, and their workloads on every GPU that the CUDA Toolkit supports.
# It needs micromamba, CMake 3.23, Ninja and the Toolkit. -D options go to CMake.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
build=$root/build-release
toolchain=$build/toolchain

# conda-forge has these libraries only as shared ones, so the packages carry them. The versions are
# old enough to need no newer C++ library than a system with glibc 2.28 has.
if [ ! -d "$toolchain" ]; then
  micromamba create --yes --prefix "$toolchain" --override-channels -c conda-forge \
    gxx_impl_linux-64=12 sysroot_linux-64=2.28 boost-cpp=1.74 fmt=9 nlohmann_json=3.11 \
    simdjson=3.10 libsqlite=3.46.0 pcre2 zlib
fi
carried=
for library in libboost_program_options.so.1.74.0 libpcre2-8.so.0 libsqlite3.so.0 libz.so.1; do
  carried=$carried$toolchain/lib/$library\;
done

compilers=$toolchain/bin/x86_64-conda-linux-gnu
# As it comes, this compiler writes its own folder into every binary's search path.
sed -i 's/-rpath [^ }]*//' "$("$compilers-g++" -print-file-name=specs)"

cmake -S "$root" -B "$build" -G Ninja -DCMAKE_UNITY_BUILD=ON -DBUILD_TESTING=OFF \
  -DCMAKE_C_COMPILER="$compilers-gcc" -DCMAKE_CXX_COMPILER="$compilers-g++" \
  -DCMAKE_CUDA_HOST_COMPILER="$compilers-g++" -DCMAKE_CUDA_ARCHITECTURES=all \
  -DCMAKE_PREFIX_PATH="$toolchain" -DBoost_USE_STATIC_LIBS=OFF \
  -DCUPERTURB_SQLITE_LIBRARY="$toolchain/lib/libsqlite3.so" \
  -DCUPERTURB_PCRE2_LIBRARY="$toolchain/lib/libpcre2-8.so" \
  -DCUPERTURB_ZLIB_LIBRARY="$toolchain/lib/libz.so" -DCUPERTURB_CARRIED_LIBRARIES="${carried%;}" \
  -DCMAKE_EXE_LINKER_FLAGS='-static-libstdc++ -static-libgcc' "$@"
cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"

rm -rf "$build/packages"
cpack --config "$build/CPackConfig.cmake"
"$root/tests/package/check-packages.sh" "$build/packages"
"$root/tests/package/check-old-glibc.sh" "$build"/packages/cuperturb*.tar.gz "$build/image"
