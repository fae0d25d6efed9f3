# shellcheck shell=bash
# The parts of tests/cluster/run in which the set of processes changes: jobs meet, and ranks are lost.
# shellcheck disable=SC2154,SC2046,SC2086 # run sets the variables, and a launcher is several words

# expect_meeting SERVER CLIENT ROLE STATUS OUTPUT: two jobs meet, each under its own launcher. The server ends so.
expect_meeting() {
    rm -f "$scratch/port"
    expect_status "$4" "$5" $1 "$scratch/meeting" serve "$scratch/port" &
    wait_for test -s "$scratch/port"
    timeout 60 $2 "$scratch/meeting" "$3" "$scratch/port" &>"$scratch/said" || [[ $3 != connect ]] || fail "the client said: $(cat "$scratch/said")"
    wait $!
}

test_dynamic() {
    local mpiruns launcher ours="$root/build/bin/mpiexec"
    local -x HYDRA_LAUNCHER=ssh HYDRA_LAUNCHER_EXEC=$scratch/remote LD_LIBRARY_PATH
    LD_LIBRARY_PATH=$(conda_forge libfabric=2.6.0)/lib
    open_mpis
    suite "$(hydra alpha,beta)" 3 spawn/{errors,multiple,ports,spawn}
    for launcher in "$(hydra alpha,beta)" "$(hydra=$(conda_forge mpich=5.0.2)/bin/mpiexec.hydra hydra alpha,beta)" \
        "$(mpirun "${mpiruns[1]}" alpha:2,beta:2)" "$scratch/on alpha $ours --host alpha,beta"; do
        expect_status 0 'child 0 is on beta' $launcher -n 1 "$scratch/meeting" spawn beta
        expect_status 0 'child 0 is on alpha' $launcher -n 3 "$scratch/meeting" spawn alpha
    done
    expect_status 0 'profile of 3 ranks' "$scratch/on" alpha "$ours" --host alpha,beta --profile-file "$scratch/page" -n 3 "$scratch/meeting" spawn beta
    grep -q MPI_Comm_spawn "$scratch/page" || fail "the child has overwritten its parents' profile"
    expect_status 0 'give mpiexec all the hosts' "$scratch/on" alpha "$ours" -n 1 "$scratch/meeting" spawn beta

    local open="$scratch/on alpha env GOMPI_NETWORK=1 GOMPI_PEER_TIMEOUT=3"
    expect_meeting "$open $ours -n 2" "$scratch/on beta $ours -n 3" connect 0 'checks passed'
    expect_meeting "$(hydra alpha,beta) -n 3" "$scratch/on beta" connect 0 'checks passed'
    expect_status 0 'closed or out of reach' "$scratch/on" beta "$scratch/meeting" connect "$scratch/port"
    LEADERS=1 expect_meeting "$open $ours -n 2" "$scratch/on beta $ours -n 3" connect 0 'checks passed'
    PARTING=1 expect_meeting "$open GOMPI_PEER_TIMEOUT=0" "$scratch/on beta" forsake 0 'checks passed'
    expect_meeting "$open" "$scratch/on beta" die 1 'of a connected job ended'
}

sums() { [[ $(cat sum? | xargs) == "$1" ]]; }

# expect_recovery SUMS COMMAND...: after the command, each of four ranks has the sum of those that it is still with.
expect_recovery() (
    cd "$scratch" && rm -f rank? sum?
    GOMPI_PEER_TIMEOUT=2 timeout 40 ./on alpha "$root/build/bin/mpiexec" --with-ft ulfm --host alpha:2,beta:2 -n 4 ./outlive &>said &
    wait_for test -s rank0 -a -s rank1 -a -s rank2 -a -s rank3
    "${@:2}"
    wait_for sums "$1" || fail "after ${*:2} the sums are $(cat sum? | xargs), and the job said: $(cat said)"
    ip -n "$(namespace beta)" link set wire up # Hydra needs the link too, to clean up
    wait $! || (($? != 124)) || fail "after ${*:2} the job did not end"
)

kill_rank() { kill -KILL "$(cat "$scratch/rank$1")"; }

test_recovery() {
    local -x HYDRA_LAUNCHER=ssh HYDRA_LAUNCHER_EXEC=$scratch/remote
    with_new_libfabric expect_recovery '11 11 11' kill_rank 2
    with_new_libfabric expect_recovery '3 3 12 12' cut_link
}
