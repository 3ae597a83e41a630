#!/bin/bash
# One run in four shards, as a Slurm array:
#
#   sbatch run.sbatch cases.csv shards --model openai/medgemma --base-url http://gpu01:8000/v1
#   scanbench merge shards/* --out runs/medgemma
#
# A shard that was killed resumes when it is submitted again, with the same
# arguments: sbatch --array=2 run.sbatch ...
#
#SBATCH --job-name=scanbench
#SBATCH --array=1-4
#SBATCH --cpus-per-task=1
#SBATCH --time=02:00:00
#SBATCH --requeue
set -euo pipefail
cases=$1 out=$2
shift 2

# The count is written out, so that it is still right when one task is submitted alone.
exec scanbench run "$cases" --shard auto/4 --out "$out/{shard}" "$@"
