package stdio

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
)

// A Router carries out a plan. Where it can, it gives a rank the file itself, so that nothing passes
// through the launcher. Otherwise it has a goroutine for each pipe, so that a slow reader of the output
// holds up the ranks but not the launcher.
type Router struct {
	Plan
	emptied map[string]bool // the files that this run has begun
	input   *chunk          // the start of standard input, until the first job has it
	relays  []*relay

	copying  sync.WaitGroup
	finished atomic.Bool
	mutex    sync.Mutex
	midLine  map[string]*relay // by file: whose line it is in the middle of
	fault    error
}

// NewRouter returns a router that has opened nothing yet.
func NewRouter(p Plan) *Router {
	return &Router{Plan: p, emptied: map[string]bool{}, midLine: map[string]*relay{}}
}

// Streams are one rank's standard input, output and error.
type Streams struct {
	Files  [3]*os.File
	router *Router
	relays []*relay
}

// Open returns a rank's streams. Even after an error, the caller must call HandedTo.
func (r *Router) Open(source Source) (s *Streams, err error) {
	s = &Streams{router: r}
	if s.Files[0], err = r.openInput(source); err != nil {
		return s, err
	}
	if s.Files[1], err = s.openOutput(source, stdout); err != nil {
		return s, err
	}
	if r.Merge {
		s.Files[2] = s.Files[1]
	} else {
		s.Files[2], err = s.openOutput(source, stderr)
	}
	return s, err
}

// HandedTo closes the launcher's copies, now that a process has the streams, and starts to copy its output.
func (s *Streams) HandedTo(pid int) {
	closeOwn(s.Files[:]...)
	for _, relay := range s.relays {
		relay.source.pid = pid
		s.router.relays = append(s.router.relays, relay)
		s.router.copying.Go(relay.run)
	}
}

func (s *Streams) openOutput(source Source, stream int) (*os.File, error) {
	r := s.router
	if r.Writers != nil && !r.Writers.Has(source.Rank) {
		return os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	}
	var outs []*os.File
	if r.Files[stream] != "" {
		file, err := r.create(r.Files[stream].expand(source, stream))
		if err != nil {
			return nil, fmt.Errorf("cannot write the output of rank %d: %w", source.Rank, err)
		}
		outs = append(outs, file)
	}
	if outs == nil || r.Copy {
		outs = append(outs, [...]*os.File{stdout: os.Stdout, stderr: os.Stderr}[stream])
	}
	if len(outs) == 1 && r.tag() == "" {
		return outs[0], nil
	}
	in, out, err := os.Pipe()
	if err == nil {
		s.relays = append(s.relays, &relay{r, source, stream, in, outs})
	}
	return out, err
}

// create opens a file that other ranks may write too.
func (r *Router) create(path string) (*os.File, error) {
	flags, name := os.O_WRONLY|os.O_CREATE|os.O_APPEND, filepath.Clean(path)
	if !r.emptied[name] {
		r.emptied[name], flags = true, flags|os.O_TRUNC
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return nil, err
		}
	}
	return os.OpenFile(path, flags, 0o666)
}

// Finish copies what the ranks have written, and returns the first error in writing. It does not wait
// for the pipes to be closed, since a rank's daemon may hold one.
func (r *Router) Finish() error {
	r.finished.Store(true)
	for _, relay := range r.relays {
		relay.interrupt()
	}
	r.copying.Wait()
	return r.fault
}

// closeOwn closes files other than the launcher's standard ones.
func closeOwn(files ...*os.File) {
	for _, file := range files {
		if file != os.Stdin && file != os.Stdout && file != os.Stderr {
			_ = file.Close() // it may be nil, or closed already
		}
	}
}
