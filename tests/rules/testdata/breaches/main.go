// Breaches breaks each of the direct door's rules, so that a test can see the checks find them.
package main

import "os"

var (
	leak    *[64]int
	unnamed = func() {}
)

//go:noinline
func stubAllocates() { leak = new([64]int) }

//go:noinline
func stubCallsAFuncValue() { unnamed() }

//go:noinline
func stubRecurses(n int) {
	if n > 0 {
		stubRecurses(n - 1)
	}
}

//go:noinline
func stubRecursesTooOften(n int) byte {
	var room [1 << 10]byte
	if n > 0 {
		room[n] = stubRecursesTooOften(n - 1) //door:recurses 40
	}
	return room[n/2]
}

// Each of these three frames fits the stack, and so do any two.
//
//go:noinline
func stubIsDeep(n int) byte {
	var room [12 << 10]byte
	room[n] = deeper(n)
	return room[n/2]
}

//go:noinline
func deeper(n int) byte {
	var room [12 << 10]byte
	room[n] = deepest(n)
	return room[n/2]
}

//go:noinline
func deepest(n int) byte {
	var room [12 << 10]byte
	room[n] = 1
	return room[n/2]
}

func main() {
	n := len(os.Args)
	stubAllocates()
	stubCallsAFuncValue()
	stubRecurses(n)
	stubRecursesTooOften(n)
	stubIsDeep(n)
	unnamed = main
}
