#!/bin/bash
# Plays one shard of a comparison in each task of a job array, into DIR/shard-I.csv:
#
#   sbatch --array=1-SHARDS compare.sbatch DIR SHARDS [ARGUMENTS OF golfgym compare]
#
# A task that is preempted, loses its node or nears its time limit continues where it stopped.
#SBATCH --job-name=golfgym-compare
#SBATCH --cpus-per-task=4
#SBATCH --time=1:00:00
#SBATCH --requeue
#SBATCH --signal=B:USR1@120
#SBATCH --open-mode=append
set -u
usage="submit it as: sbatch --array=1-SHARDS compare.sbatch DIR SHARDS [ARGUMENTS]"
dir=${1:?$usage} shards=${2:?$usage} shard=${SLURM_ARRAY_TASK_ID:?$usage}
shift 2
mkdir -p "$dir" || exit

# A requeue sends SIGTERM to every process of the job. The shell outlives it, since the job would
# end with the shell before golfgym has saved.
trap 'scontrol requeue "${SLURM_ARRAY_JOB_ID}_$shard"' USR1
trap : TERM
"${GOLFGYM:-golfgym}" compare --shard "$shard/$shards" --out "$dir/shard-$shard.csv" --resume \
	--workers "${SLURM_CPUS_PER_TASK:-1}" "$@" &
while kill -0 $! 2>/dev/null; do wait $!; done
wait $!
