#!/bin/sh
# Tries a driver on a sample of nodes, beside the installed one, and fails if it is worse on any:
#   sbatch --partition=gpu --nodes=8 --gpus-per-node=1 driver-trial-job.sh DRIVER FOLDER [OPTION]...
# DRIVER holds the forward-compatible driver, at the same path on every node. The options are the
# suite's, and --quick by default. The report goes to the job's log and to FOLDER/report.html.
# CUPERTURB names the program if it is not on the PATH.
#SBATCH --job-name=cuperturb-trial
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --no-kill
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --time=00:30:00
set -eu

driver=${1:?give the folder of the driver to try}
folder=${2:?give the folder for the results, on a file system that all nodes share}
shift 2
[ $# -gt 0 ] || set -- --quick
cuperturb=${CUPERTURB:-cuperturb}

# A node that fails does not end the others, and the report names it.
srun --whole --cpu-bind=none --kill-on-bad-exit=0 --wait=0 --no-kill \
  "$cuperturb" suite --driver "$driver" -o "$folder/%h" "$@" || true
"$cuperturb" report "$folder" --format html >"$folder/report.html"
exec "$cuperturb" report "$folder" --fail-on any
