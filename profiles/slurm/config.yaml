# snakemake --profile profiles/slurm figures/fig12.pdf
# Each rule declares its own threads, memory and run time. See docs/running.md.

executor: slurm
jobs: 100 # submitted at a time
retries: 2 # the second attempt asks for twice the memory and time, the third for three times
latency-wait: 60 # seconds that a finished job's files may take to appear on a network file system
show-failed-logs: true # a job on another node cannot print to this screen

slurm-status-command: squeue # unlike sacct, it needs no accounting database
slurm-init-seconds-before-status-checks: 10 # most jobs are short

# default-resources:
#   slurm_partition: short
#   slurm_account: my_project

# Training on a GPU:
# set-resources:
#   train_block:
#     slurm_partition: gpu
#     gpu: 1
