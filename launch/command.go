package launch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"gompi/pmi"
)

// A command is a program that has been found, with its whole environment.
type command struct {
	pmi.Program
	file       string
	env        environ
	executable executable // read by redirect
}

// resolve finds a program as a shell in its working directory would, and also in that directory.
func resolve(p pmi.Program, inherited environ) (*command, error) {
	if len(p.Args) == 0 || p.Count < 0 || p.Count > maxRanks {
		return nil, fmt.Errorf("cannot run %d ranks of %q", p.Count, p.Args)
	}
	c := &command{Program: p, env: inherited.with(p.Env...)}
	if p.Dir != "" {
		if err := unix.Access(p.Dir+"/.", unix.X_OK); err != nil {
			return nil, statusError{fmt.Errorf("cannot enter the directory %q: %w", p.Dir, err), statusUsage}
		}
		c.env = c.env.with("PWD=" + absolute(p.Dir))
	}
	name := p.Args[0]
	inDir := func(path string) string {
		if p.Dir == "" || filepath.IsAbs(path) {
			return path
		}
		return p.Dir + "/" + path
	}
	candidates := []string{inDir(name), name}
	if !strings.Contains(name, "/") {
		var found []string
		for _, dir := range slices.Concat(filepath.SplitList(p.Path), filepath.SplitList(c.env.get("PATH"))) {
			found = append(found, inDir(filepath.Join(dir, name)))
		}
		candidates = append(found, candidates...)
	}
	fault := statusError{fmt.Errorf("cannot run %q: no such program", name), statusNotFound}
	for _, file := range candidates {
		switch info, err := os.Stat(file); {
		case errors.Is(err, fs.ErrPermission) && strings.Contains(name, "/"):
			fault = cannotRun(name, unix.EACCES)
		case err != nil:
		case info.IsDir():
			fault = cannotRun(name, unix.EISDIR)
		case unix.Access(file, unix.X_OK) != nil:
			fault = cannotRun(name, errors.New("it is not executable"))
		default:
			c.file = absolute(file)
			return c, nil
		}
	}
	return nil, fault
}

func cannotRun(name string, cause error) statusError {
	switch {
	case errors.Is(cause, unix.ENOENT):
		cause = errors.New("the interpreter that it names is missing")
	case errors.Is(cause, unix.ENOEXEC):
		cause = errors.New("it is neither a program for this machine nor a script with a #! line")
	case errors.Is(cause, unix.EMFILE):
		cause = errors.New("each rank needs an open file, and there are too many; raise ulimit -n")
	case errors.Is(cause, unix.EAGAIN):
		cause = errors.New("there are too many processes; raise ulimit -u")
	}
	return statusError{fmt.Errorf("cannot run %q: %w", name, cause), statusCannot}
}

// absolute leaves ".." for the kernel to follow, since the way back from a symbolic link is not in its name.
func absolute(path string) string {
	dir, err := unix.Getwd()
	if err != nil || filepath.IsAbs(path) {
		return path
	}
	return strings.TrimSuffix(dir, "/") + "/" + strings.TrimPrefix(path, "./")
}
