package door

import (
	"errors"

	"gompi/internal/mem"
)

// Find loads a shared library for good, and returns the address of one of its functions. The library ""
// is the program with all that it has loaded.
func Find(library, function string) (mem.Addr, error) {
	if host.find == 0 {
		return 0, errors.New(`this Go program cannot load libraries; add import _ "gompi/mpi/cluster", and build it with cgo`)
	}
	names := library + "\x00" + function + "\x00"
	size := mem.SizeOf[mem.Addr]() + len(names)
	fault, errno := mem.Map(size)
	if errno != 0 {
		return 0, errno
	}
	defer mem.Unmap(fault, size)
	text := fault.Add(mem.SizeOf[mem.Addr]())
	copy(mem.Bytes(text, len(names)), names)
	found := callHost(host.find, Words{uintptr(text), uintptr(text.Add(len(library) + 1)), uintptr(fault)})
	if found == 0 {
		return 0, errors.New(mem.String(*mem.At[mem.Addr](fault)))
	}
	return mem.Addr(found), nil
}

// Await calls a C function that blocks, with zeros for arguments and with the engine released.
func Await(function mem.Addr) int {
	if host.callOut != 0 {
		return Call(function, 0, 0, 0, 0, 0, 0, 0)
	}
	defer program.Relock(program.Unlock())
	return int(int32(Invoke(function)))
}

// Invoke calls a C function of up to five integers or pointers. Unlike Call, it keeps the engine.
func Invoke(function mem.Addr, args ...mem.Addr) mem.Addr {
	words := Words{uintptr(function)}
	for i, arg := range args {
		words[1+i] = uintptr(arg)
	}
	return mem.Addr(callHost(host.invoke, words))
}
