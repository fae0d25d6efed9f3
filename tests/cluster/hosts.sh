# shellcheck shell=bash
# Makes two hosts out of network namespaces, joined by one link and with no route out, and removes
# them when the script that sources this exits. It needs root.
source .ci/common.sh

hosts=(alpha beta)

remove_hosts() {
    local host
    for host in "${hosts[@]}"; do
        # Whatever runs in the namespace was started by this script.
        ip netns pids "$(namespace "$host")" 2>/dev/null | xargs -r kill -KILL 2>/dev/null || true
        ip netns delete "$(namespace "$host")" 2>/dev/null || true
    done
    rm -rf "$scratch"
}
trap remove_hosts EXIT

namespace() { echo "gompi-$$-$1"; }

# The command `on HOST COMMAND...` runs a command on a host, and `remote` is the same as ssh would have it.
cat >"$scratch/on" <<END
#!/bin/sh
host=\$1 && shift
exec nsenter --target "\$(cat "$scratch/\$host.pid")" --net --uts --ipc --mount --time --wd="\$PWD" "\$@"
END
cat >"$scratch/remote" <<END
#!/bin/sh
case \$1 in -x) shift ;; esac
host=\$1 && shift
exec "$scratch/on" "\$host" sh -c "\$*"
END
chmod +x "$scratch"/{on,remote}
on() { "$scratch/on" "$@"; }

make_hosts() {
    local i host name
    printf '127.0.0.1 localhost\n10.77.0.1 %s\n10.77.0.2 %s\n' "${hosts[@]}" >"$scratch/hosts"
    ip netns add "$(namespace alpha)"
    ip netns add "$(namespace beta)"
    ip link add wire netns "$(namespace alpha)" type veth peer name wire netns "$(namespace beta)"
    for i in 0 1; do
        host=${hosts[i]} name=$(namespace "${hosts[i]}")
        ip -n "$name" address add "10.77.0.$((i + 1))/24" dev wire
        ip -n "$name" link set wire up
        ip -n "$name" link set lo up
        # A sleeping process keeps the host's name, mounts and clock. The second host's is a day ahead.
        # shellcheck disable=SC2016
        ip netns exec "$name" unshare --uts --ipc --mount --time --monotonic $((i * 86400)) --fork sh -ec '
            hostname "$1"
            mount --bind "$2/hosts" /etc/hosts
            mount -t tmpfs shm /dev/shm
            echo $$ >"$2/$1.new" && mv "$2/$1.new" "$2/$1.pid"
            exec sleep 3600' - "$host" "$scratch" </dev/null &>/dev/null &
        disown
        wait_for test -e "$scratch/$host.pid"
    done
    for host in "${hosts[@]}"; do
        wait_for on "$host" grep -qx up /sys/class/net/wire/operstate
    done
}

# wait_for COMMAND...: tries a command for half a minute.
wait_for() {
    for _ in {1..300}; do
        "$@" &>/dev/null && return
        sleep 0.1
    done
    echo "gave up waiting for: $*" >&2
    return 1
}

# Prints how many bytes have crossed the link, in both directions.
link_bytes() { echo $(($(on alpha cat /sys/class/net/wire/statistics/{rx,tx}_bytes | paste -sd +))); }

# hydra HOST:RANKS,...: prints the command that starts a job under Debian's Hydra, or the one in $hydra.
hydra() { echo "$scratch/on alpha ${hydra:-mpiexec.mpich} -launcher ssh -launcher-exec $scratch/remote -hosts $1"; }

# mpirun PROGRAM HOST:RANKS,...: the same for an mpirun of Open MPI's, whose releases name the agent differently.
mpirun() {
    echo "$scratch/on alpha env OMPI_MCA_plm_rsh_agent=$scratch/remote PRTE_MCA_plm_ssh_agent=$scratch/remote" \
        "$1 --allow-run-as-root --oversubscribe --bind-to none -x LD_LIBRARY_PATH --host $2"
}
