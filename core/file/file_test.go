package file

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"gompi/core/coll"
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/p2p"
	"gompi/core/p2p/p2ptest"
	"gompi/core/rma"
	"gompi/core/tool"
	"gompi/internal/mem"
	"gompi/internal/mem/memtest"
)

// A layout says which bytes of a file each rank accesses. Ranks may share bytes or leave them out.
type layout struct {
	size  int
	ranks []struct{ lengths, offsets []int }
}

func randomLayout(random *rand.Rand, ranks int) layout {
	l := layout{size: 1 + random.IntN(200_000), ranks: make([]struct{ lengths, offsets []int }, ranks)}
	longest := []int{2, 4, 70, 9000}[random.IntN(4)]
	for i := range l.ranks {
		r := &l.ranks[i]
		for at := random.IntN(l.size); random.IntN(1<<16) > 0; {
			length := 1 + random.IntN(longest)
			if at+length > l.size {
				break
			}
			r.lengths, r.offsets = append(r.lengths, length), append(r.offsets, at)
			at += length + random.IntN(longest)
		}
	}
	return l
}

// pick returns the bytes of a rank that lie within contents.
func (l layout) pick(rank int, contents []byte) (picked []byte) {
	for i, at := range l.ranks[rank].offsets {
		picked = append(picked, contents[min(at, len(contents)):min(at+l.ranks[rank].lengths[i], len(contents))]...)
	}
	return picked
}

func randomBytes(random *rand.Rand, n int) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = byte(random.Uint32())
	}
	return b
}

func check(t *testing.T, err error) {
	if t.Helper(); err != nil {
		t.Error(err)
	}
}

// onFile runs body on every rank with the file open, and returns how many accesses rank 0 aggregated.
func onFile(t *testing.T, job p2ptest.Job, path string, body func(f *File, rank int)) (aggregated int) {
	job.Run(t, func(e *p2p.Endpoint, _ *p2p.Channel) {
		world, tools, service := comm.NewRegistry(e, coll.NewPool(e)).World, tool.New(e.Settings), NewService(rma.NewService(e))
		service.ShowTo(tools)
		if world.Rank == 0 {
			tools.FileAccess.Register().Callbacks[tool.RequireNone] = func(i *tool.Instance) { aggregated += i.Values[2] }
		}
		f, err := service.Open(world, path, ReadWrite|Create, nil, nil)
		if check(t, err); err == nil {
			body(f, world.Rank)
			check(t, f.Close())
		}
	})
	return aggregated
}

// Each rank writes its bytes, and then reads them back from a file that has been cut short.
func TestRandomLayouts(t *testing.T) {
	aggregated := 0
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		job := p2ptest.Job{Ranks: 1 + random.IntN(5), Settings: map[string]string{
			"GOMPI_FILE_STRIPE": fmt.Sprint(4096 << random.IntN(6)),
			"GOMPI_HOSTS":       fmt.Sprint(1 + random.IntN(2)),
		}}
		l, collective := randomLayout(random, job.Ranks), random.IntN(4) > 0
		want, fresh, cut := randomBytes(random, l.size), randomBytes(random, l.size), random.IntN(l.size+1)
		path := filepath.Join(t.TempDir(), "data")
		check(t, os.WriteFile(path, want, 0o600))
		for _, r := range l.ranks {
			for i, at := range r.offsets {
				copy(want[at:at+r.lengths[i]], fresh[at:])
			}
		}
		aggregated += onFile(t, job, path, func(f *File, rank int) {
			filetype, err := datatype.Hindexed(l.ranks[rank].lengths, l.ranks[rank].offsets, datatype.Byte)
			check(t, err)
			filetype.Commit()
			check(t, f.SetView(0, datatype.Byte, filetype, "native", nil))
			mine := l.pick(rank, fresh)
			out, in := memtest.Clone(t, append(mine, 0)), memtest.Alloc(t, len(mine)+1)
			check(t, f.Do(Access{Direction: Write, Pointer: Explicit, Collective: collective, Buffer: datatype.Bytes(out, len(mine))}).Err)
			check(t, f.agree(nil, ""))
			if got, _ := os.ReadFile(path); !bytes.Equal(got, want) {
				t.Errorf("seed %d: the file is wrong", seed)
			}
			check(t, f.SetSize(cut))
			status := f.Do(Access{Direction: Read, Pointer: Explicit, Collective: collective, Buffer: datatype.Bytes(in, len(mine))})
			left := l.pick(rank, want[:cut])
			padded := append(left, make([]byte, len(mine)-len(left))...)
			if check(t, status.Err); status.Bytes != len(left) || !bytes.Equal(mem.Bytes(in, len(mine)), padded) {
				t.Errorf("seed %d: rank %d read %d bytes of %d, or wrong ones", seed, rank, status.Bytes, len(left))
			}
		})
	}
	if aggregated < 30 {
		t.Errorf("only %d accesses were aggregated", aggregated)
	}
}

func TestPlanAggregatesOnlyWhereItPays(t *testing.T) {
	const mega = 1 << 20
	rank := func(low, high, bytes, run int) summary {
		return summary{low, high, bytes, run < min(bytes, largeRun), mega, 2}
	}
	unwilling := summary{low: 8, high: mega, bytes: mega / 2, small: true, aggregators: 2}
	for name, c := range map[string]struct {
		a, b summary
		want bool
	}{
		"interleaved small runs": {rank(0, mega, mega/2, 8), rank(8, mega, mega/2, 8), true},
		"large runs":             {rank(0, 7*mega, 4*mega, mega), rank(mega, 8*mega, 4*mega, mega), false},
		"apart":                  {rank(0, mega, mega/2, 8), rank(mega, 2*mega, mega/2, 8), false},
		"one run each":           {rank(0, 8, 8, 8), rank(0, 8, 8, 8), false},
		"sparse":                 {rank(0, 1<<40, 16, 8), rank(8, 1<<40, 16, 8), false},
		"nothing":                {rank(0, 0, 0, 0), rank(0, 0, 0, 0), false},
		"one is unwilling":       {rank(0, mega, mega/2, 8), unwilling, false},
	} {
		if _, got := makePlan([]summary{c.a, c.b}); got != c.want {
			t.Errorf("%s: aggregated is %v", name, got)
		}
	}
}

// The C tests can only count the calls of reads, since the fast way to write depends on the file system.
func TestSmallWritesAreStoredWithoutTouchingTheGaps(t *testing.T) {
	memory, err := unix.MemfdCreate("file", 0) // always on tmpfs
	if err != nil {
		t.Fatal(err)
	}
	defer func() { check(t, unix.Close(memory)) }()
	path := fmt.Sprint("/proc/self/fd/", memory)
	check(t, os.WriteFile(path, []byte("........"), 0))
	d, err := openDisk(path, unix.O_WRONLY, 0, false)
	if err != nil {
		t.Fatal(err)
	}
	if !d.canMap() || !d.store(pieces{{offset: 1, size: 2, count: 3, stride: 5}}, memtest.Clone(t, []byte("abcdef"))) {
		t.Error("the runs could not be stored")
	}
	if got, _ := os.ReadFile(path); string(got) != ".ab...cd\x00\x00\x00ef" {
		t.Errorf("the file holds %q", got)
	}
	check(t, d.close())
}
