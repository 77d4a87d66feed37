#!/bin/sh
# Shows the fleet path, from `suite -o before/%h` to `compare before after`, under a real one-node
# Slurm with a real requeue, and under mpirun. As root, after building the tests:
#   apt-get install --no-install-recommends slurm-wlm munge openmpi-bin iproute2
#   tests/fleet/slurm-and-mpi.sh [BUILD FOLDER]
# No GPU is used: the node's two GPUs are those of node_driver.cpp, and the workloads are scripts.
# The daemons live in namespaces of their own, with only a loopback network, and end with them.
set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
if [ "${1-}" != --inside ]; then
  build=$(cd "${1:-$root/build}" && pwd)
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  trap 'exit 130' INT TERM
  unshare --net --uts --pid --mount-proc --kill-child "$0" --inside "$build" "$work"
  exit
fi
build=$2
cd "$3"

step() {
  printf '\n=== %s\n' "$*"
}

fail() {
  echo "FAILED: $*" >&2
  tail -n 20 ./*.log ./*.out >&2
  exit 1
}

# expect STATUS TEXT COMMAND...: the command ends with that status, and prints that text.
expect() {
  wanted=$1 text=$2 status=0
  shift 2
  "$@" >said 2>&1 </dev/null || status=$?
  cat said
  [ "$status" = "$wanted" ] || fail "status $status from: $*"
  grep -qF -- "$text" said || fail "no '$text' from: $*"
}

wait_until() {
  for _ in $(seq 1200); do
    ! "$@" || return 0
    sleep 0.1
  done
  fail "still not so: $*"
}

is_idle() {
  [ "$(sinfo --noheader --format=%T 2>/dev/null)" = idle ]
}

job_is() {
  [ "$(squeue --noheader --states=all --jobs="$job" --format=%T)" = "$1" ]
}

start_slurm() {
  hostname localhost
  ip link set lo up
  # Without a second address, getaddrinfo() takes IPv4 for unconfigured.
  ip address add 127.0.0.2/8 dev lo
  chmod 755 .
  mkdir state spool
  mungekey --create --keyfile="$PWD/munge.key"
  munged --key-file="$PWD/munge.key" --socket="$PWD/munge.socket" --pid-file="$PWD/munge.pid" \
    --log-file="$PWD/munge.log" --seed-file="$PWD/munge.seed"
  export SLURM_CONF="$PWD/slurm.conf"
  cat >"$SLURM_CONF" <<END
ClusterName=cuperturb
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$PWD/munge.socket,cred_expire=5
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
SlurmctldLogFile=$PWD/slurmctld.log
SlurmdLogFile=$PWD/slurmd.log
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SchedulerParameters=sched_interval=1
SlurmdParameters=config_overrides
NodeName=gpu007 NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=gpu Nodes=gpu007 Default=YES
END
  slurmctld
  slurmd -N gpu007
  wait_until is_idle
}

export PATH="$build/bin:$PATH" LD_LIBRARY_PATH="$build/tests/fleet/driver" NODE_GPUS=2
export TMPDIR="$PWD/scratch" NODE_DEAD_IF="$PWD/dead"
unset CUDA_VISIBLE_DEVICES
mkdir "$TMPDIR"
cat >first <<'END'
#!/bin/sh
echo >>"runs-of-first-on-$CUDA_VISIBLE_DEVICES"
sleep 0.05
END
cat >second <<'END'
#!/bin/sh
[ ! -e hold ] || { touch held && sleep 600; }
[ ! -e slow ] || sleep 1
sleep 0.05
END
chmod +x first second
# Only the planted change is to be found, however busy this machine is.
echo 'threshold 100%' >policy
set -- -w none -p none --runs 5 -c ./first -c ./second --device all

step "Slurm: $(slurmd -V)"
start_slurm

step 'sbatch, requeued in the second experiment, with its scratch wiped'
touch hold
job=$(sbatch --parsable "$root/contrib/fleet-job.sh" before "$@")
wait_until test -e held
runs=$(wc -l <runs-of-first-on-0)
scontrol requeuehold "$job"
wait_until job_is PENDING
rm -r hold "${TMPDIR:?}"/*
scontrol release "$job"
scontrol update JobId="$job" StartTime=now
wait_until job_is COMPLETED
expect 0 '01-first was finished earlier' cat "slurm-$job.out"
scontrol show job "$job" | grep -q Restarts=1 || fail 'the job was not requeued'
[ "$(wc -l <runs-of-first-on-0)" = "$runs" ] || fail 'a finished experiment was repeated'
[ "$(find before -type f | sort | xargs)" = \
  'before/gpu007/gpu0/result.json before/gpu007/gpu1/result.json' ] || fail 'other files are shared'
! grep -r -e gpu007 -e localhost before || fail 'a result names its host'

step 'srun, with two tasks on the node: nothing has changed'
expect 0 'already finished' srun --ntasks=2 cuperturb suite -o same/%h "$@"
expect 0 'Described GPU' cuperturb compare before same --policy policy --fail-on any

step 'srun, with a planted slowdown'
touch slow
expect 0 'after/gpu007/gpu1' srun cuperturb suite -o after/%h "$@"
expect 1 gpu007 cuperturb compare before after --policy policy --fail-on any
rm slow

step 'srun as the launcher of an experiment, with one of two ranks pinned'
expect 1 'Rank 1: taskset' cuperturb run --quick -o ranks --launcher 'srun -K --ntasks=2' --ranks 1 \
  -p 'taskset -c 0' --fail-on affinity -- sleep 0.1

step "$(mpirun --version | head -n 1), with two ranks on the node"
set -- mpirun --allow-run-as-root --oversubscribe --mca oob_tcp_if_include lo --bind-to none \
  -np 2 cuperturb suite "$@"
expect 0 'already finished' "$@" -o mpi-before/%h
expect 0 'mpi-same/localhost/gpu1' "$@" -o mpi-same/%h
expect 0 'Described GPU' cuperturb compare mpi-before mpi-same --policy policy --fail-on any

step 'mpirun, with a dead driver'
touch dead
expect 0 'not measured' "$@" -o mpi-after/%h
expect 1 'fails to start' cuperturb compare mpi-before mpi-after --policy policy --fail-on any

step 'All is as it should be'
