# shellcheck shell=bash
# Slurm on the hosts of hosts.sh, which ends its daemons with them.
# shellcheck disable=SC2154 # hosts.sh sets hosts and scratch

# Starts Slurm with both hosts as its nodes.
start_slurm() {
    local host
    mkdir -p "$scratch"/{munge,state} "$scratch"/{spool,tmp}/{alpha,beta}
    chmod 755 "$scratch" "$scratch/munge"
    echo CgroupPlugin=cgroup/v1 >"$scratch/cgroup.conf"
    export SLURM_CONF=$scratch/slurm.conf
    cat >"$SLURM_CONF" <<END
ClusterName=gompi
SlurmctldHost=alpha
SlurmUser=root
AuthInfo=socket=$scratch/munge/socket
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SlurmctldPidFile=$scratch/controller.pid
SlurmdPidFile=$scratch/node-%n.pid
SlurmdSpoolDir=$scratch/spool/%n
StateSaveLocation=$scratch/state
TmpFS=$scratch/tmp/%n
NodeName=alpha,beta CPUs=1
PartitionName=all Nodes=ALL Default=YES OverSubscribe=FORCE
END
    mungekey --create --keyfile "$scratch/munge/key"
    daemon alpha munged --foreground --socket "$scratch/munge/socket" --key-file "$scratch/munge/key" \
        --pid-file "$scratch/munge/pid" --seed-file "$scratch/munge/seed"
    wait_for test -S "$scratch/munge/socket"
    daemon alpha slurmctld -D -c
    for host in "${hosts[@]}"; do
        daemon "$host" slurmd -D
    done
    wait_for nodes_are_idle
}

daemon() {
    on "$@" </dev/null &>>"$scratch/daemons.log" &
    disown
}

nodes_are_idle() { [[ $(on alpha sinfo --noheader --states=idle --format=%D) == 2 ]]; }
