# shellcheck shell=bash
# Jobs on two hosts: the conformance suite, each launcher but Slurm, harder networks, and lost peers.
source .ci/common.sh

tests/cluster/run uneven hydra5 pmix interfaces nic failures dynamic recovery
