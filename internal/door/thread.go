package door

import "golang.org/x/sys/unix"

// A Thread is one of the library's own. It takes turns with the program's threads at the engine.
type Thread struct{ join func() }

// Spawn starts a thread that runs body behind the ordinary door; in a C program it has every signal
// blocked. Like any call, body must sleep only in Block, and give way when the engine is wanted. There
// are no such threads without a host, whose lock they need.
func Spawn(body func()) (t *Thread, errno unix.Errno) {
	Ordinary(func() {
		var join func()
		if join, errno = program.Spawn(body); errno == 0 {
			t = &Thread{join}
		}
	})
	return t, errno
}

// Join waits, with the engine released, until the thread's body has returned.
func (t *Thread) Join() { Ordinary(t.join) }

// ThreadID tells the caller from the other threads that are in a call of MPI. In a Go program those
// are goroutines. It needs the ordinary door.
func ThreadID() int { return program.ThreadID() }

// AtSuccessfulExit has body run behind the ordinary door when a rank exits with status 0.
func AtSuccessfulExit(body func()) { program.AtSuccessfulExit(body) }
