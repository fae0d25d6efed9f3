package cluster

/*
#cgo CFLAGS: -D_GNU_SOURCE
#cgo LDFLAGS: -ldl
#include "../../capi/c/fabric.c"
#include "../../capi/c/libraries.c"

static word call(word function, word *args) { return ((service *)function)(args); }
static word fabric_table(void) { return (word)gompi_fabric; }
static word find_service(void) { return (word)gompi_find; }
static word invoke_service(void) { return (word)gompi_invoke; }
#cgo noescape call
#cgo nocallback call
*/
import "C"

import (
	"unsafe"

	"gompi/capi/libfabric"
	"gompi/internal/door"
	"gompi/internal/mem"
	"gompi/mpi/internal/cluster"
)

func init() {
	door.AttachLibraries(mem.Addr(C.fabric_table()), uintptr(C.find_service()), uintptr(C.invoke_service()), call)
	cluster.Open = libfabric.Open
}

func call(service uintptr, args door.Words) uintptr {
	return uintptr(C.call(C.word(service), (*C.word)(unsafe.Pointer(&args))))
}
