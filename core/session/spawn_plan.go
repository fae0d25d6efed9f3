package session

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/info"
	"gompi/internal/settings"
	"gompi/pmi"
	"gompi/shmem"
)

// A Command is one program of MPI_Comm_spawn_multiple.
type Command struct {
	Args     []string // the first names the program
	MaxProcs int
	Hints    *info.Info
}

// plan returns what the launcher is to start, and for each process asked for whether it is among that.
func plan(commands []Command) (programs []pmi.Program, started []bool, err error) {
	for _, command := range commands {
		if command.MaxProcs < 0 {
			return nil, nil, errs.New(errs.Arg, "maxprocs is %d; it must not be negative", command.MaxProcs)
		}
		if len(started)+command.MaxProcs > shmem.MaxGuests {
			return nil, nil, errs.New(errs.Spawn, "at most %d processes can be spawned at once", shmem.MaxGuests)
		}
		p, fault := command.program()
		programs, err = append(programs, p), cmp.Or(err, fault)
		for i := range command.MaxProcs {
			started = append(started, i < p.Count)
		}
	}
	if err == nil && !slices.Contains(started, true) {
		err = errs.New(errs.Spawn, "the call asks for no process")
	}
	return programs, started, err
}

func (c Command) program() (p pmi.Program, err error) {
	hint := func(key string) string {
		value, _ := c.Hints.Get(key)
		return value
	}
	host := strings.TrimSpace(hint("host"))
	if strings.ContainsFunc(host, func(c rune) bool { return c <= ' ' || c == '=' }) {
		return p, errs.New(errs.InfoValue, "the info key host is %q; it must be a host's name, or several joined by commas", host)
	}
	// The children start where their parent is now, which need not be where the launcher is.
	here, _ := unix.Getwd()
	p = pmi.Program{Count: c.MaxProcs, Args: c.Args, Host: host, Dir: hint("wdir"), Path: hint("path"), Env: []string{"GOMPI_SINGLETON=0"}}
	if !filepath.IsAbs(p.Dir) {
		p.Dir = filepath.Join(here, p.Dir)
	}
	for line := range strings.SplitSeq(hint("env"), "\n") {
		if strings.Index(line, "=") > 0 {
			p.Env = append(p.Env, line)
		}
	}
	for _, s := range [...]struct{ key, name string }{
		{initialHandlerHint, "INITIAL_ERRHANDLER"}, {comm.MemoryKindsHint, "MEMORY_ALLOC_KINDS"},
	} {
		if value := hint(s.key); value != "" {
			variable, err := settings.Assignment(s.name, value)
			if err != nil {
				return p, errs.New(errs.InfoValue, "the info key %s has a bad value: %s", s.key, err.Error())
			}
			p.Env = append(p.Env, variable)
		}
	}
	if soft := hint("soft"); soft != "" {
		p.Count, err = largestAllowed(soft, c.MaxProcs)
	}
	return p, err
}

// largestAllowed returns the largest count up to limit in a list of a, a:b and a:b:step.
func largestAllowed(soft string, limit int) (int, error) {
	largest := -1
	for triplet := range strings.SplitSeq(soft, ",") {
		var n []int
		for digits := range strings.SplitSeq(triplet, ":") {
			value, err := strconv.ParseInt(strings.TrimSpace(digits), 10, 32)
			if n = append(n, int(value)); err != nil || len(n) > 3 || len(n) == 3 && value == 0 {
				return 0, errs.New(errs.InfoValue, "the info key soft is %q; it must be a list such as 1,2:8:2", soft)
			}
		}
		first, last, step := n[0], n[min(1, len(n)-1)], 1
		if len(n) == 3 {
			step = n[2]
		}
		for count := largest + 1; count <= limit; count++ {
			if (count-first)%step == 0 && (count-first)*step >= 0 && (last-count)*step >= 0 {
				largest = count
			}
		}
	}
	if largest < 0 {
		return 0, errs.New(errs.Spawn, "the info key soft is %q, which allows no count up to maxprocs, %d", soft, limit)
	}
	return largest, nil
}
