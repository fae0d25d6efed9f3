package door

import (
	"golang.org/x/sys/unix"

	"gompi/internal/mem"
)

// libraryHost is the Host in a C program. Its services are those of capi/c/host.h.
type libraryHost struct{}

func (*libraryHost) Block(trap, a1, a2, a3, a4, a5, a6 uintptr) (uintptr, unix.Errno) {
	const largestErrno = 4095
	r := callHost(host.block, Words{trap, a1, a2, a3, a4, a5, a6})
	if r != 0 && -r <= largestErrno {
		return ^uintptr(0), unix.Errno(-r)
	}
	return r, 0
}

func (*libraryHost) GiveWay()      { callHost(host.giveWay, Words{}) }
func (*libraryHost) Yield()        { YieldCPU() }
func (*libraryHost) ThreadID() int { return unix.Gettid() }

// running keeps the functions of which C has only the address from the collector.
var running = map[*func()]bool{}

func (*libraryHost) Spawn(body func()) (join func(), errno unix.Errno) {
	id := callHost(host.spawn, Words{uintptr(mem.Of(&body))})
	if id == 0 {
		return nil, unix.EAGAIN
	}
	running[&body] = true
	return func() {
		callHost(host.join, Words{id})
		delete(running, &body)
	}, 0
}

func (*libraryHost) AtSuccessfulExit(body func()) {
	running[&body] = true
	callHost(host.atExit, Words{uintptr(mem.Of(&body))})
}

func (*libraryHost) Environ() (variables []string) {
	list := *mem.At[mem.Addr](host.environ)
	for ; list != 0 && *mem.At[mem.Addr](list) != 0; list = list.Add(mem.SizeOf[mem.Addr]()) {
		variables = append(variables, mem.String(*mem.At[mem.Addr](list)))
	}
	return variables
}

// Settle also makes standard output line-buffered.
func (*libraryHost) Settle(rank, launcher int, pmixAbort mem.Addr) {
	host.rank, host.launcher, host.pmixAbort = int32(rank), int32(launcher), pmixAbort
	callHost(host.settle, Words{})
}

func (*libraryHost) Abort(status int, message string) {
	const longest = 1 << 16
	text, _ := mem.Map(longest + 1)
	if text != 0 {
		copy(mem.Bytes(text, longest), message)
	}
	callHost(host.abort, Words{uintptr(status), uintptr(text)})
}
