package door

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"sync"
	"time"
)

// Code behind the direct door writes pointers without barriers, so a collection may run only while
// the thread that holds the engine waits for it.

const (
	// The heap is collected when it has doubled, and grown by at least this much.
	leastGrowth = 2 << 20
	// mostSpare is how many free bytes the heap keeps, besides as many as it uses.
	mostSpare = 16 << 20
	// smallHeap is the size below which a few huge pages would show in a rank's memory.
	smallHeap = 64 << 20
	// Measuring the heap costs as much as several calls, and little is allocated in this time.
	measureEvery = time.Millisecond
	// Even the clock costs a sixth of a trip through the door, so only one call in so many reads it.
	callsPerLook = 4
)

const used, free = "/memory/classes/heap/objects:bytes", "/memory/classes/heap/free:bytes"

var collector struct {
	stopped     bool // never in a Go program, whose collector is its own
	calls       uint
	collections int
	loaded      time.Time
	nextMeasure time.Duration // since loaded
	survived    uint64        // bytes, after the last collection
	pins        []pin
	caches      []func()
}

type pin struct {
	handle int
	object any
}

func stopCollector() {
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(math.MaxInt64)
	collector.stopped, collector.loaded = true, time.Now()
}

// Collect collects garbage if the heap has grown enough. It must be called from the ordinary door,
// when the current call holds nothing behind the direct one that it may not hold across a wait.
func Collect() {
	if host.stress != 0 {
		collectAt(place{function: Current().Function()})
	}
	if collector.calls++; collector.calls%callsPerLook == 0 && collector.stopped {
		collectSlow()
	}
}

func collectSlow() {
	now := time.Since(collector.loaded)
	if now < collector.nextMeasure {
		return
	}
	collector.nextMeasure = now + measureEvery
	addProcessors()
	if size := heapBytes(used); size >= collector.survived+max(collector.survived, leastGrowth) {
		collectHeapOf(size)
	}
}

// Collections returns how often the library has collected garbage.
func Collections() int { return collector.collections }

func collectHeapOf(size uint64) {
	collector.collections++
	collector.pins = slices.DeleteFunc(collector.pins, func(p pin) bool { return !suspendedCallNames(p.handle) && !frameNames(host.current, p.handle) })
	for _, empty := range collector.caches {
		empty()
	}
	if size < smallHeap {
		offThread(collectWithGoal)
	} else {
		offThread(collect)
	}
	collector.survived = heapBytes(used)
}

// EmptyAtCollection has a cache emptied before each collection, so that it keeps no garbage alive.
func EmptyAtCollection(empty func()) { collector.caches = append(collector.caches, empty) }

// offThread waits for f on another goroutine. A collection yields after each span that it sweeps,
// which costs a goroutine that is locked to its thread, as those of cgo are, two context switches.
func offThread(f func()) {
	var finished sync.WaitGroup
	finished.Go(f)
	finished.Wait()
}

// collect also gives spare pages back to the system, in place of the runtime; see capi/scavenger.go.
func collect() {
	runtime.GC()
	if heapBytes(free) > heapBytes(used)+mostSpare {
		debug.FreeOSMemory()
	}
}

// collectWithGoal keeps the runtime from asking for huge pages for its own tables, as it does after
// a collection with no heap goal. It looks at the goal after GC has returned, but before it lets the
// world be stopped again, which is what ReadMemStats waits for.
func collectWithGoal() {
	debug.SetGCPercent(100)
	collect()
	runtime.ReadMemStats(new(runtime.MemStats))
	debug.SetGCPercent(-1)
}

func heapBytes(metric string) uint64 {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// Outlive keeps the object of a handle that is being freed for as long as a suspended call names
// the handle. The collector cannot see what such a call holds behind the direct door.
func Outlive(handle int, object any) {
	if suspendedCallNames(handle) {
		collector.pins = Append(collector.pins, pin{handle, object})
	}
}

// addProcessors gives the runtime more than the one P with which it starts. A thread
// keeps its P when it returns to C, and the next would wait for the runtime to take it away.
func addProcessors() {
	const enough = 8
	if Shared() && runtime.GOMAXPROCS(0) < enough {
		runtime.GOMAXPROCS(enough)
	}
}
