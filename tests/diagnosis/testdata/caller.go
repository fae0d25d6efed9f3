// Caller waits in MPI through cgo, for a message that comes only if the argument is "timer".
package main

/*
#cgo LDFLAGS: -lmpi
#include <mpi.h>

static MPI_Comm self(void) { return MPI_COMM_SELF; }
static MPI_Datatype byte(void) { return MPI_BYTE; }
*/
import "C"

import (
	"os"
	"time"
)

func receive(source C.int) {
	var status C.MPI_Status
	C.MPI_Recv(nil, 0, C.byte(), source, 7, C.self(), &status) /* @go_receive */
}

func main() {
	var level, source C.int
	C.MPI_Init_thread(nil, nil, C.MPI_THREAD_MULTIPLE, &level)
	switch os.Args[1] {
	case "timer":
		time.AfterFunc(3*time.Second, func() { C.MPI_Send(nil, 0, C.byte(), 0, 7, C.self()) })
	case "argument":
		source = 99
	}
	receive(source) /* @go_main */
	C.MPI_Finalize()
}
