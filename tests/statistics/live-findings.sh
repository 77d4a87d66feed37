#!/bin/bash
# Runs 100 experiments, and counts those that find something.
#
#   live-findings.sh false CUPERTURB RUN-ARGUMENT...   beside a load that comes and goes; at most 1 may
#   live-findings.sh true CUPERTURB RUN-ARGUMENT...    on a quiet machine; at least 90 must
set -euo pipefail

kind=${1:?give true or false}
program=${2:?give the path of cuperturb}
shift 2
experiments=100

# Spins for up to 0.3 s, then rests for up to 0.6 s.
load_in_bursts() {
  RANDOM=$1
  while :; do
    local end=$((${EPOCHREALTIME/[.,]/} + RANDOM % 300 * 1000))
    while ((${EPOCHREALTIME/[.,]/} < end)); do :; done
    sleep "$((RANDOM % 600))e-3"
  done
}

scratch=$(mktemp -d)
loads=()
trap '((${#loads[@]} == 0)) || kill "${loads[@]}"; rm -rf "$scratch"' EXIT
if [ "$kind" = false ]; then
  for ((cpu = 0; cpu < $(nproc); ++cpu)); do
    load_in_bursts $cpu &
    loads+=($!)
  done
fi

findings=0 inconclusive=0
for ((seed = 1; seed <= experiments; ++seed)); do
  status=0
  # `any` leaves out improvements, which would be just as false.
  "$program" run --seed $seed --fail-on any --fail-on speedup -o "$scratch/result" "$@" \
    >"$scratch/report" || status=$?
  case $status in
    0) ;;
    1)
      findings=$((findings + 1))
      [ "$kind" = true ] || cat "$scratch/report"
      ;;
    3) inconclusive=$((inconclusive + 1)) ;;
    *) exit $status ;;
  esac
  rm -r "$scratch/result"
done

echo "Of $experiments experiments, $findings find something, $inconclusive are inconclusive and" \
  "$((experiments - findings - inconclusive)) rule everything out."
if [ "$kind" = true ]; then
  ((findings >= 90))
else
  ((findings <= 1))
fi
