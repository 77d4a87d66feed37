#!/bin/sh
# If the NVIDIA driver is not the one of the baseline, runs the suite and compares the two:
#   driver-check.sh [SUITE OPTION]...
# The first run only makes the baseline. A driver that passes becomes the baseline; one that does
# not is reported at every start, until its version is written into the file "baseline". Small
# losses add up, so each driver must also pass against the first baseline, or the last one written in.
#
#   STATE_DIRECTORY       the baseline, the results and the reports (/var/lib/cuperturb)
#   CUPERTURB             the program (cuperturb)
#   CUPERTURB_POLICY      a policy file for the comparison (none)
#   DRIVER_VERSION_FILE   holds the loaded driver's version (/sys/module/nvidia/version)
set -eu

state=${STATE_DIRECTORY:-/var/lib/cuperturb}
cuperturb=${CUPERTURB:-cuperturb}
version_file=${DRIVER_VERSION_FILE:-/sys/module/nvidia/version}

version_in() {
  [ -r "$1" ] || return 0
  sed -n 's/^[^0-9]*\([0-9][0-9.]*\).*/\1/p;q' "$1"
}

version=$(version_in "$version_file")
if [ -z "$version" ]; then
  echo "No NVIDIA driver is loaded: there is no version in $version_file." >&2
  exit 2
fi
baseline=$(version_in "$state/baseline")
if [ "$version" = "$baseline" ]; then
  echo "Driver $version is the baseline."
  exit 0
fi

compare_with() {
  report=$state/$1-to-$version.html
  set -- compare "$state/$1" "$state/$version"
  [ -z "${CUPERTURB_POLICY-}" ] || set -- "$@" --policy "$CUPERTURB_POLICY"
  "$cuperturb" "$@" --format html >"$report"
  echo "The report is $report."
  "$cuperturb" "$@" --fail-on any
}

if [ -z "$baseline" ]; then
  "$cuperturb" suite -o "$state/$version/%h" --fail-on workload-failed "$@"
  first=$version
else
  "$cuperturb" suite -o "$state/$version/%h" "$@"
  first=$(version_in "$state/first")
  # A baseline that did not pass was accepted, with all that it lost.
  [ -n "$first" ] && [ "$baseline" = "$(version_in "$state/passed")" ] || first=$baseline
  compare_with "$baseline"
  [ "$first" = "$baseline" ] || compare_with "$first"
fi
echo "$first" >"$state/first"
echo "$version" >"$state/passed"
echo "$version" >"$state/baseline"
echo "Driver $version is now the baseline."
