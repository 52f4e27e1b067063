#!/usr/bin/env bash
# cluster.sh FOLDER COMMAND...: run COMMAND beside a Slurm of one node, then log its jobs in FOLDER/jobs.txt.
# All happens in new namespaces: the only network is loopback, and no daemon or mount outlives the command.
set -euo pipefail
if [[ $$ != 1 ]]; then
    exec unshare --net --mount --pid --fork --kill-child --mount-proc bash "$0" "$@"
fi
folder=$1
shift
unset "${!SLURM_@}"

ip link set lo up
ip address add 127.0.0.2/8 dev lo # with 127.0.0.1 alone, the C library decides that there is no IPv4
mount -t tmpfs tmpfs /run
mount -t tmpfs tmpfs /etc/slurm # the srun inside a job looks for slurm.conf nowhere else
mkdir /run/munge /run/state /run/spool
cat >/etc/slurm/slurm.conf <<CONF
ClusterName=loopback
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
StateSaveLocation=/run/state
SlurmdSpoolDir=/run/spool
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
MinJobAge=2
JobCompType=jobcomp/filetxt
JobCompLoc=/run/completed
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=short Nodes=localhost Default=YES
PartitionName=long Nodes=localhost
CONF

mungekey --create --keyfile /run/munge/key
munged --force --key-file /run/munge/key --seed-file /run/munge/seed --log-file /run/munge/log
slurmctld -D >"$folder/slurmctld.log" 2>&1 &
slurmd -D -N localhost >"$folder/slurmd.log" 2>&1 &
timeout 60 bash -c 'until [[ $(sinfo --noheader --format=%T) == idle ]]; do sleep 0.2; done' ||
    { tail "$folder"/slurm*.log; exit 1; }

"$@"
cp /run/completed "$folder/jobs.txt"
