package binding

import (
	"math/rand/v2"
	"strings"
	"testing"

	"gompi/capi/abi"
	"gompi/core/errs"
)

func TestHandlesAgreeWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	table := handleTable[int]{family: requestFamily}
	oracle := map[word]*int{}
	var issued []word
	for step := range 200_000 {
		if len(issued) == 0 || random.IntN(3) == 0 {
			object := new(step)
			handle, err := table.add(object)
			if err != nil || oracle[handle] != nil || handle != word(int32(handle)) {
				t.Fatalf("step %d: add gave %#x, %v", step, handle, err)
			}
			oracle[handle], issued = object, append(issued, handle)
			continue
		}
		handle := issued[max(0, len(issued)-1-random.IntN(50))]
		if random.IntN(4) == 0 {
			handle ^= 1 << random.IntN(64)
		}
		if got := table.find(handle); got != oracle[handle] {
			t.Fatalf("step %d: %#x names %p, want %p", step, handle, got, oracle[handle])
		}
		if oracle[handle] != nil {
			table.remove(handle)
			delete(oracle, handle)
		}
	}
}

func TestBadHandlesAreExplained(t *testing.T) {
	table, other := handleTable[int]{family: groupFamily}, handleTable[int]{family: commFamily}
	freed, _ := table.add(new(int))
	table.remove(freed)
	if reused, _ := table.add(new(int)); reused == freed {
		t.Fatal("a slot's next handle is the same as its last")
	}
	foreign, _ := other.add(new(int))
	for handle, want := range map[word]string{
		freed: "has been freed", foreign: "communicator", abi.GroupNull: "MPI_GROUP_NULL", 0xdeadbeef: "not the handle",
	} {
		if _, err := table.arg(handle); errs.ClassOf(err) != errs.Group || !strings.Contains(err.Error(), want) {
			t.Errorf("%#x: got %v, want MPI_ERR_GROUP and %q", handle, err, want)
		}
	}
}

func TestAFullTableRefusesAndRecovers(t *testing.T) {
	table, object := handleTable[int]{family: requestFamily}, new(int)
	table.slots = make([]slot[int], mostHandles-1, mostHandles)
	last, err := table.add(object)
	if err != nil || table.find(last) != object {
		t.Fatalf("the last slot: %v", err)
	}
	if _, err := table.add(object); errs.ClassOf(err) != errs.NoMem {
		t.Fatalf("got %v, want MPI_ERR_NO_MEM", err)
	}
	table.remove(last)
	if _, err := table.add(object); err != nil {
		t.Fatal(err)
	}
}

func TestAnObjectKeepsItsHandleUntilEveryCopyIsFreed(t *testing.T) {
	table, object := objectsOf[int](groupFamily), new(int)
	first, _ := table.acquire(object)
	if second, _ := table.acquire(object); second != first {
		t.Fatalf("the handles are %#x and %#x", first, second)
	}
	table.release(first)
	if table.find(first) != object || !table.lastCopy(object) {
		t.Fatal("one copy should be left")
	}
	table.release(first)
	if table.find(first) != nil || table.handleOf(object) != abi.GroupNull {
		t.Fatal("the handle should be gone")
	}
}

// lastCopy reports whether freeing the object's handle now would end it.
func (t *objectTable[T]) lastCopy(object *T) bool {
	n, _ := namingOf(object)
	return n.copies == 1
}
