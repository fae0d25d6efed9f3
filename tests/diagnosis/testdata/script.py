"""Hangs, crashes or is profiled in mpi4py. The argument says which."""
import ctypes
import sys

from mpi4py import MPI


def échange(way: str) -> None:
    if way == "hang":
        MPI.COMM_SELF.recv(source=0, tag=7)  # /* @py_receive */
    if way == "crash":
        ctypes.CDLL(None).puts(1)  # /* @py_crash */
    for _ in range(3):
        MPI.COMM_WORLD.Barrier()  # /* @py_first */
        MPI.COMM_WORLD.Barrier()  # /* @py_second */


échange(sys.argv[1])  # /* @py_main */
