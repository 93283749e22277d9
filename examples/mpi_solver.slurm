#!/usr/bin/env bash
# From the top of the checkout: sbatch examples/mpi_solver.slurm
#SBATCH --job-name=hone-heat
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --time=00:10:00
set -euo pipefail

# Homes are often read-only on compute nodes. A cache that was imported beforehand can lie behind
# this one, and with HONE_MODE=require the job then stops rather than tune.
export HONE_CACHE_DIR=${SCRATCH:-$SLURM_SUBMIT_DIR}/hone-cache
export HONE_LOG_FILE=$SLURM_SUBMIT_DIR/hone-$SLURM_JOB_ID-%h-%p.log

# Each rank takes the GPU of its number on the node, and compiles on its own cores.
# shellcheck disable=SC2016  # each rank's shell expands these
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" \
  bash -c 'CUDA_VISIBLE_DEVICES=$SLURM_LOCALID exec "$@"' rank build/bin/examples/mpi_solver 16384
