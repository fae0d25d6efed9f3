package door

import (
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"testing"
	"weak"

	"gompi/internal/mem"
)

var garbage []byte

func collectNow() {
	garbage = make([]byte, collector.survived+2*leastGrowth)
	garbage, collector.nextMeasure = nil, 0
	for range callsPerLook {
		Collect()
	}
}

func TestAFreedObjectOutlivesTheCallsThatNameIt(t *testing.T) {
	stopCollector()
	var arena mem.Arena
	frame, call := arena.Alloc(mem.SizeOf[Frame]()), arena.Alloc(mem.SizeOf[suspension]())
	f := mem.At[Frame](frame)
	f.count, f.Args[0], f.Args[1], f.Args[2] = 2, 10, 11, 12
	host.suspended = call
	mem.At[suspension](call).next, mem.At[suspension](call).frame = 0, frame

	free := func(handle int) weak.Pointer[[64]int] {
		object := new([64]int)
		Outlive(handle, object)
		return weak.Make(object)
	}
	named, unnamed := free(11), free(12)
	collectNow()
	if named.Value() == nil || unnamed.Value() != nil {
		t.Fatalf("with the call suspended: named %p, unnamed %p", named.Value(), unnamed.Value())
	}
	host.suspended = 0
	collectNow()
	if named.Value() != nil {
		t.Fatal("the object is still there after the call")
	}
}

func TestNothingIsCollectedUnasked(t *testing.T) {
	stopCollector()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range 16 {
		garbage = make([]byte, 4<<20)
	}
	if runtime.ReadMemStats(&after); after.NumGC != before.NumGC {
		t.Fatalf("%d collections ran", after.NumGC-before.NumGC)
	}
}

func TestOrdinaryDoesNotAllocateItsClosure(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() {
		local := 0
		Ordinary(func() { local++ })
	}); n != 0 {
		t.Fatalf("%v allocations", n)
	}
}

// The runtime never takes the advice back, so this holds only while no test has collected a large heap.
func TestCollectingASmallHeapAsksForNoHugePages(t *testing.T) {
	collectWithGoal() // of what other tests have left
	stopCollector()
	collectNow()
	mappings, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		t.Fatal(err)
	}
	if advised := regexp.MustCompile(`(?m)^VmFlags:.* hg`).FindAll(mappings, -1); advised != nil {
		t.Errorf("%d mappings may grow by a huge page", len(advised))
	}
	if percent := debug.SetGCPercent(-1); percent != -1 {
		t.Errorf("the automatic collector was left on, at %d%%", percent)
	}
}
