# shellcheck shell=sh
# Sourced by release.sh and wheel.sh, with $root set. Fetches a compiler and libraries for glibc 2.28
# into $toolchain, where Portable.cmake finds them.

# shellcheck disable=SC2154 # set by the scripts that source this
toolchain=$root/build-release/toolchain

# The versions are old enough to need no newer C++ library than a system with glibc 2.28 has.
if [ ! -d "$toolchain" ]; then
  if ! command -v micromamba >/dev/null; then
    echo "$0: install micromamba, which fetches the compiler from conda-forge" >&2
    exit 2
  fi
  micromamba create --yes --prefix "$toolchain" --override-channels -c conda-forge \
    gxx_impl_linux-64=12 sysroot_linux-64=2.28 boost-cpp=1.74 fmt=9 nlohmann_json=3.11 \
    simdjson=3.10 libsqlite=3.46.0 pcre2 zlib
fi
# Their code goes into the packages. Only the package cache has most of these texts.
if [ ! -f "$toolchain/notices/pcre2.txt" ]; then
  mkdir -p "$toolchain/notices"
  for package in boost-cpp fmt nlohmann_json simdjson libzlib; do
    cached=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$toolchain/conda-meta/$package"-[0-9]*.json)
    cat "$cached"/info/licenses/* >"$toolchain/notices/$package.txt"
  done
  cp "$toolchain/share/doc/pcre2"/LICENCE* "$toolchain/notices/pcre2.txt"
fi
# As it comes, this compiler writes its own folder into every binary's search path.
sed -i 's/-rpath [^ }]*//' "$("$toolchain/bin/x86_64-conda-linux-gnu-g++" -print-file-name=specs)"
