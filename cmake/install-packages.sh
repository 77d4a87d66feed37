# shellcheck shell=sh
# Sourced by build.sh and .ci/run.

# shellcheck disable=SC2034 # used by the scripts that source this
build_packages='g++ cmake ninja-build libboost-dev libboost-program-options-dev libfmt-dev
  nlohmann-json3-dev libpcre2-dev libsimdjson-dev libsqlite3-dev zlib1g-dev'
# shellcheck disable=SC2034
test_packages='libboost-test-dev python3 python3-jsonschema python3-pandas cmark-gfm openmpi-bin
  mpich iproute2 strace'

# install_packages NAME... installs those of the Debian packages that are missing. Without the right
# to, it prints the command that does and fails. On other systems CMake names what is missing.
install_packages() {
  if [ "${CUPERTURB_INSTALL_PACKAGES-}" = no ] || ! command -v apt-get >/dev/null; then
    return 0
  fi
  missing=
  for package; do
    if ! dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null |
      grep -qx installed; then
      missing="$missing $package"
    fi
  done
  if [ -z "$missing" ]; then
    return 0
  fi

  echo "Missing packages:$missing" >&2
  # One unreachable repository fails the update, though the others may have all that is needed.
  installation="apt-get update; apt-get install -y --no-install-recommends$missing"
  if [ "$(id -u)" -eq 0 ]; then
    DEBIAN_FRONTEND=noninteractive sh -c "$installation" && return 0
  elif command -v sudo >/dev/null; then
    sudo env DEBIAN_FRONTEND=noninteractive sh -c "$installation" && return 0
  fi
  printf '%s\n\n  %s\n' "They could not be installed. Run this, then try again:" \
    "sudo sh -c '$installation'" >&2
  return 1
}
