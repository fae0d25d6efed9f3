package port

import (
	"errors"
	"slices"
	"sync"
	"testing"

	"golang.org/x/sys/unix"

	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/p2p"
	"gompi/core/p2p/p2ptest"
	"gompi/internal/mem"
)

// alone runs body as a job of one rank.
func alone(t testing.TB, body func(o *Office, mine comm.Introduction)) {
	p2ptest.Job{Ranks: 1}.Run(t, func(e *p2p.Endpoint, _ *p2p.Channel) {
		o := NewOffice(e)
		defer o.CloseAll()
		body(o, comm.Introduction{Fresh: e.FreshContext(), Members: []p2p.Address{e.OwnAddress()}})
	})
}

func socketPair(t testing.TB) [2]int {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { discard(pair[0]); discard(pair[1]) })
	return pair
}

func TestAcceptPassesOverStrangers(t *testing.T) {
	var client sync.WaitGroup
	alone(t, func(server *Office, mine comm.Introduction) {
		name, _ := server.Open("")
		stranger, _ := newSocket(unix.SOCK_STREAM)
		defer discard(stranger)
		if err := errors.Join(unix.Connect(stranger, abstract(name)), unix.Send(stranger, []byte("GET / HTTP/1.0\r\n"), 0)); err != nil {
			t.Error(err)
		}
		client.Go(func() {
			alone(t, func(o *Office, own comm.Introduction) {
				// More than a socket's buffer holds.
				own.Members = slices.Repeat(own.Members, 20000)
				if got, err := o.Connect(name, 0, own); err != nil || got.Fresh != mine.Fresh || !slices.Equal(got.Members, mine.Members) {
					t.Errorf("Connect gave %v, %v; want %v", got, err, mine)
				}
			})
		})
		if got, err := server.Accept(name, 0, mine); err != nil || len(got.Members) != 20000 {
			t.Errorf("Accept gave %d members, %v", len(got.Members), err)
		}
		client.Wait()
	})
}

func TestBothEndsLearnThatOneIsOutOfReach(t *testing.T) {
	var ends sync.WaitGroup
	for end, fd := range socketPair(t) {
		ends.Go(func() {
			alone(t, func(o *Office, mine comm.Introduction) {
				mine.Members[0].Job += uint64(end) // as if it were another host's process of the same number
				if _, reached, err := o.Join(fd, mine); reached || err != nil {
					t.Errorf("end %d: Join gave %v, %v", end, reached, err)
				}
			})
		})
	}
	ends.Wait()
}

func TestNamesLastAsLongAsTheirOffice(t *testing.T) {
	var service string
	alone(t, func(o *Office, _ comm.Introduction) {
		port, _ := o.Open("")
		service = "a/service \n" + port
		if err := o.Publish(service, port); err != nil {
			t.Error(err)
		}
		if got, err := new(Office).LookUp(service, 1023); got != port {
			t.Errorf("LookUp gave %q, %v; want %q", got, err, port)
		}
	})
	if _, err := new(Office).LookUp(service, 1023); errs.ClassOf(err) != errs.Name {
		t.Errorf("afterwards LookUp gave %v", err)
	}
}

func TestOneSearchServesManyLookUps(t *testing.T) {
	alone(t, func(o *Office, _ comm.Introduction) {
		port, _ := o.Open("")
		services := []string{port + "a", port + "b", port + "c"}
		for _, service := range services {
			if err := o.Publish(service, port); err != nil {
				t.Error(err)
			}
		}
		var other Office
		for i, service := range services {
			if got, err := other.LookUp(service, 1023); got != port || i > 0 && other.records["first"] == "" {
				t.Errorf("look-up %d gave %q, %v, or searched again", i, got, err)
			}
			other.records["first"] = "search"
		}
	})
}

func FuzzGreeting(f *testing.F) {
	f.Add(append(mem.View(&greeting{magic, 1, 1}), make([]byte, mem.SizeOf[p2p.Address]())...))
	f.Add(mem.View(&greeting{magic, 1, 1 << 60}))
	f.Fuzz(func(t *testing.T, text []byte) {
		pair := socketPair(t)
		if err := errors.Join(unix.Send(pair[0], text[:min(len(text), 4096)], 0), unix.Shutdown(pair[0], unix.SHUT_WR)); err != nil {
			t.Fatal(err)
		}
		theirs, err := (&line{fd: pair[1]}).meet()
		if n := len(theirs.Members); err == nil && (n == 0 || mem.SizeOf[greeting]()+n*mem.SizeOf[p2p.Address]() > len(text)) {
			t.Errorf("%d bytes introduced %d members", len(text), n)
		}
	})
}
