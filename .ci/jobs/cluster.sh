# shellcheck shell=bash
# Jobs on two hosts: the conformance suite, each launcher but Slurm, harder networks, lost peers, spawning and recovery.
source .ci/common.sh

tests/cluster/run uneven hydra5 pmix interfaces nic failures dynamic recovery
