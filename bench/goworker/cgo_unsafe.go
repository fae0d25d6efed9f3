//go:build cgompi

package main

/*
#include <mpi.h>
#include <stdlib.h>

// Each is one call through cgo. No pointer is Go's, which spares the checks and the pinning.
enum { window = 64 };
static MPI_Request requests[window];
static MPI_Status statuses[window];

static int start(void) { int rank; MPI_Init(NULL, NULL); MPI_Comm_rank(MPI_COMM_WORLD, &rank); return rank; }
static int ranks(void) { int size; MPI_Comm_size(MPI_COMM_WORLD, &size); return size; }
static void barrier(void) { MPI_Barrier(MPI_COMM_WORLD); }
static void send_bytes(char *data, int n, int dest, int tag) { MPI_Send(data, n, MPI_BYTE, dest, tag, MPI_COMM_WORLD); }
static void recv_bytes(char *data, int n, int source, int tag) { MPI_Recv(data, n, MPI_BYTE, source, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE); }
static void isend(char *data, int n, int dest, int slot) { MPI_Isend(data, n, MPI_BYTE, dest, 0, MPI_COMM_WORLD, &requests[slot]); }
static void irecv(char *data, int n, int source, int slot) { MPI_Irecv(data, n, MPI_BYTE, source, 0, MPI_COMM_WORLD, &requests[slot]); }
static void wait_all(void) { MPI_Waitall(window, requests, statuses); }
static void sum(double *terms, double *sums, int n) { MPI_Allreduce(terms, sums, n, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); }
*/
import "C"

import (
	"runtime"
	"unsafe"
)

func main() {
	runtime.LockOSThread() // the library is used at MPI_THREAD_SINGLE, its fastest
	rank = int(C.start())
	size = int(C.ranks())
	outgoing, incoming = buffer[byte](), buffer[byte]()
	terms, sums = buffer[float64](), buffer[float64]()
	serve()
	C.MPI_Finalize()
}

func buffer[T any]() []T {
	var zero T
	return unsafe.Slice((*T)(C.aligned_alloc(4096, capacity)), capacity/unsafe.Sizeof(zero))
}

func chars(data []byte) *C.char { return (*C.char)(unsafe.Pointer(unsafe.SliceData(data))) }

func barrier() { C.barrier() }
func send(data []byte, dest, tag int) {
	C.send_bytes(chars(data), C.int(len(data)), C.int(dest), C.int(tag))
}
func recv(data []byte, source, tag int) {
	C.recv_bytes(chars(data), C.int(len(data)), C.int(source), C.int(tag))
}
func isend(data []byte, dest, slot int) {
	C.isend(chars(data), C.int(len(data)), C.int(dest), C.int(slot))
}
func irecv(data []byte, source, slot int) {
	C.irecv(chars(data), C.int(len(data)), C.int(source), C.int(slot))
}
func waitAll() { C.wait_all() }
func sum(terms, sums []float64) {
	C.sum((*C.double)(&terms[0]), (*C.double)(&sums[0]), C.int(len(terms)))
}
