#!/bin/bash
# Trains one seed in each task of a job array, into DIR/seed-N:
#
#   sbatch --array=1-SEEDS train.sbatch DIR value|ppo|imitate --steps N [FLAGS OF golfgym train]
#
# A task that is preempted, loses its node or nears its time limit continues from its checkpoint.
#SBATCH --job-name=golfgym-train
#SBATCH --cpus-per-task=4
#SBATCH --time=1:00:00
#SBATCH --requeue
#SBATCH --signal=B:USR1@120
#SBATCH --open-mode=append
set -u
usage="submit it as: sbatch --array=1-SEEDS train.sbatch DIR value|ppo|imitate --steps N [FLAGS]"
dir=${1:?$usage} algorithm=${2:?$usage} seed=${SLURM_ARRAY_TASK_ID:?$usage}
shift 2

# A requeue sends SIGTERM to every process of the job. The shell outlives it, since the job would
# end with the shell before golfgym has saved.
trap 'scontrol requeue "${SLURM_ARRAY_JOB_ID}_$seed"' USR1
trap : TERM
"${GOLFGYM:-golfgym}" train "$algorithm" --seed "$seed" --out "$dir/seed-$seed" --resume \
	--workers "${SLURM_CPUS_PER_TASK:-1}" "$@" &
while kill -0 $! 2>/dev/null; do wait $!; done
wait $!
