package main

import (
	"bufio"
	"fmt"
	"log"
	"net"
	"os"
	"runtime"
	"time"
)

// capacity is the size in bytes of each of the two buffers.
const capacity = 32 << 20

var (
	rank, size         int
	outgoing, incoming []byte
	terms, sums        []float64
	serial             int  // counts runs, so that stale data never pass a check
	checking           bool // this run is not timed, and looks at every byte
)

// cases return how many operations they did.
var cases = map[string]func(bytes int) int{"ping-pong": pingPong, "stream": stream, "allreduce": allreduce}

func must(err error) {
	if err != nil {
		log.Fatalf("rank %d: %v", rank, err)
	}
}

// serve obeys the driver, as c/worker.c describes. The mode "allocations" is answered with their number
// in place of nanoseconds.
func serve() {
	driver, err := net.Dial("unix", os.Args[1])
	must(err)
	fmt.Fprintln(driver, rank)
	for orders := bufio.NewReader(driver); ; {
		var mode, name string
		var bytes, runs int
		if _, err := fmt.Fscanln(orders, &mode, &name, &bytes, &runs); err != nil {
			return
		}
		checking = mode == "check"
		var before, after runtime.MemStats
		barrier()
		repeat(cases[name], bytes, runs/3) // another library has had the caches
		if mode == "allocations" {
			runtime.ReadMemStats(&before)
		}
		barrier()
		start := time.Now()
		operations := repeat(cases[name], bytes, runs)
		result := uint64(time.Since(start))
		if barrier(); mode == "allocations" {
			runtime.ReadMemStats(&after)
			result = after.Mallocs - before.Mallocs
		}
		fmt.Fprintln(driver, result, operations)
	}
}

func repeat(run func(int) int, bytes, runs int) (operations int) {
	for range runs {
		operations += run(bytes)
		serial++
	}
	return operations
}

func pattern(author, at int) byte { return byte(serial + 37*author + at + at/256) }

// stride reaches only the last and the first byte, unless the run is a check.
func stride(data []byte) int {
	if checking {
		return 1
	}
	return max(len(data)-1, 1)
}

func sign(data []byte, author int) {
	for at, step := len(data)-1, stride(data); at >= 0; at -= step {
		data[at] = pattern(author, at)
	}
}

func expect(data []byte, author int) {
	for at, step := len(data)-1, stride(data); at >= 0; at -= step {
		if data[at] != pattern(author, at) {
			log.Fatalf("rank %d: a byte differs from what was sent", rank)
		}
	}
}

func pingPong(bytes int) int {
	for author := range 2 {
		if data := incoming[:bytes]; rank == author {
			sign(data, author)
			send(data, 1-rank, 0)
		} else {
			recv(data, author, 0)
			expect(data, author)
		}
	}
	return 2
}

// window is how many messages of a stream are under way at once.
const window = 64

func stream(bytes int) int {
	for i := range window {
		if rank == 0 {
			sign(outgoing[i*bytes:][:bytes], i)
			isend(outgoing[i*bytes:][:bytes], 1, i)
		} else {
			irecv(incoming[i*bytes:][:bytes], 0, i)
		}
	}
	if waitAll(); rank == 0 {
		recv(incoming[:0], 1, 1)
		return window
	}
	for i := range window {
		expect(incoming[i*bytes:][:bytes], i)
	}
	send(outgoing[:0], 0, 1)
	return window
}

func allreduce(bytes int) int {
	count, written, read := bytes/8, 8, 4096
	if checking {
		written, read = 1, 1
	}
	for i := 0; i < count; i += written {
		terms[i] = float64(int(pattern(0, i)) + rank)
	}
	sum(terms[:count], sums[:count])
	for i := 0; i < count; i += read {
		if sums[i] != float64(int(pattern(0, i))*size+size*(size-1)/2) {
			log.Fatalf("rank %d: a sum is wrong", rank)
		}
	}
	return 1
}
