#!/bin/busybox sh
# shellcheck shell=dash
# The guest's init. CPUs 0-1 are node 0, 2-3 are node 1, and 4-5 are node 2, which has no memory.
/bin/busybox --install -s /bin
mount -t proc proc /proc
mount -t sysfs sys /sys
mount -t devtmpfs dev /dev
mount -t cgroup2 groups /sys/fs/cgroup
echo '+cpu +cpuset' >/sys/fs/cgroup/cgroup.subtree_control
echo 'user:x:1000:1000::/tmp:/bin/sh' >/etc/passwd
chmod 1777 /tmp
export PATH=/bin:/gompi/bin:/tests LD_LIBRARY_PATH=/gompi/lib MPIEXEC_TIMEOUT=300
# The guest has more CPUs than its host may have.
export GOMPI_SPINS=10 GOMPI_YIELD_TIME=0
failures=0

# check TITLE COMMAND...
check() {
    echo "--- $1"
    shift
    if "$@" >/tmp/output 2>&1; then
        grep -v '^checks passed' /tmp/output
    else
        cat /tmp/output
        echo "FAILED: $*"
        failures=$((failures + 1))
    fi
}

# shows PATTERN COMMAND...
shows() {
    local pattern="$1"
    shift
    "$@" >/tmp/shown && grep -E "$pattern" /tmp/shown
}

# group NAME FILE=VALUE...
group() {
    local directory="/sys/fs/cgroup/$1" setting
    shift
    mkdir "$directory"
    for setting in "$@"; do
        echo "${setting#*=}" >"$directory/${setting%%=*}"
    done
}

# within GROUP COMMAND...
within() (
    echo 0 >"/sys/fs/cgroup/$1/cgroup.procs" && shift && "$@"
)

# yama SCOPE COMMAND: Yama refuses root nothing.
yama() {
    echo "$1" >/proc/sys/kernel/yama/ptrace_scope && su user -c "PATH=$PATH GOMPI_KERNEL_COPY=always $2"
}

group two-nodes cpuset.cpus=0-3
group far-memory cpuset.cpus=0-1 cpuset.mems=1
group quota cpuset.cpus=0-1 'cpu.max=100000 100000'

test_placement() {
    echo 0 >/proc/sys/kernel/numa_balancing # or the kernel itself moves pages that lie far away
    check 'the machine' shows 'NUMA node|L3 cache|Page placement' gompi-info
    check 'two nodes' within two-nodes mpiexec --report-bindings -n 4 placement 0:0 1:0 2:1 3:1
    check 'a node without memory' mpiexec --report-bindings --cpu-list 4-5 -n 2 placement 4:1 5:1
    check '  as gompi-info sees it' shows "no memory, so it uses node 1's" gompi-info
    check "a cpuset that forbids its CPUs' node" within far-memory mpiexec -n 2 placement 0:1 1:1
    check '  as gompi-info sees it' within far-memory shows 'refused for node 0' gompi-info
    check 'mbind refused, so pages go astray' env REFUSE_MBIND=1 mpiexec --cpu-list 0-1 -n 2 placement 0:1 1:1
}

test_quota() {
    check 'a quota of one CPU' within quota env GOMPI_YIELD_TIME=1000000000 mpiexec -n 2 sleeper
    check '  as gompi-info sees it' within quota shows 'CPU quota +1;' gompi-info
}

test_collectives() {
    for program in barrier movement overlap reduction; do
        check "collectives on two nodes: $program" within two-nodes mpiexec -n 4 "$program"
    done
}

test_yama() {
    check 'Yama admits relatives' yama 1 'mpiexec --cpu-list 1-2 -n 2 large_messages allowed'
    check 'Yama refuses all' yama 2 'mpiexec --cpu-list 1-2 -n 2 large_messages refused'
    check '  as gompi-info sees it' shows 'Kernel copies +refused' yama 2 gompi-info
}

for part in "$@"; do "test_$part"; done
if [ $failures = 0 ]; then echo 'numa: all passed'; else echo "numa: $failures failed"; fi
poweroff -f
