package shmem

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gompi/internal/mem"
	"gompi/internal/mem/memtest"
)

func TestCopiesMoveExactlyTheirBytes(t *testing.T) {
	const room = 20_000
	random := rand.New(rand.NewPCG(7, 7))
	src, dst := memtest.Alloc(t, room), memtest.Alloc(t, room)
	for i := range room {
		mem.Bytes(src, room)[i] = byte(1 + random.IntN(255))
	}
	var ordinary, streaming Writer
	moves := map[string]func(dst, src mem.Addr, n int){
		"Copy": Copy, "CopyOwned": CopyOwned, "ordinary": ordinary.Copy, "streaming": streaming.Copy,
		"CopyPart":         func(dst, from mem.Addr, n int) { CopyPart(dst, from, n, n, src) },
		"CopyPart of much": func(dst, src mem.Addr, n int) { CopyPart(dst, src, n, passFrom, 0) },
	}
	for n := 0; n < room-256; n += 1 + n/2048*7 {
		streaming.short.streaming, streaming.long.streaming = true, true
		for _, name := range slices.Sorted(maps.Keys(moves)) {
			move, to, from := moves[name], mem.CacheLine, random.IntN(64)
			if strings.HasPrefix(name, "Copy") {
				to += random.IntN(64)
			}
			want := make([]byte, room)
			copy(want[to:], mem.Bytes(src.Add(from), n))
			clear(mem.Bytes(dst, room))
			if move(dst.Add(to), src.Add(from), n); !bytes.Equal(mem.Bytes(dst, room), want) {
				t.Fatalf("%s of %d bytes from offset %d to %d is wrong", name, n, from, to)
			}
		}
	}
}

func TestWriterFollowsTheCheaperStores(t *testing.T) {
	var w chooser
	w.learn(false, 100)
	w.learn(true, 200)
	if w.learn(false, 1_000_000); w.streaming {
		t.Error("one interrupted copy turned streaming on")
	}
	for range 3 {
		w.learn(false, 1000)
	}
	if !w.streaming {
		t.Error("ordinary stores stayed on at five times the cost")
	}
	if w.learn(false, 100); w.streaming {
		t.Error("streaming stayed on when ordinary stores were fast again")
	}
}
