package launch

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"gompi/internal/tree"
	"gompi/pmi"
)

// installation is a tree, with a space in its name, whose commands are copies of the test program.
var installation string

func TestMain(m *testing.M) {
	switch filepath.Base(os.Args[0]) {
	case "mpiexec", tree.Prefix, keeperName:
		syscall.Exit(Main(os.Args, os.Environ()))
	case "rank":
		act(os.Args[1:])
		syscall.Exit(0)
	}
	var err error
	installation, err = os.MkdirTemp("", "moved tree")
	must(err)
	program, err := os.ReadFile("/proc/self/exe")
	must(err)
	bin := filepath.Join(installation, "bin")
	must(os.Mkdir(bin, 0o755))
	must(os.WriteFile(filepath.Join(bin, "mpiexec"), program, 0o755))
	must(os.Symlink("mpiexec", filepath.Join(bin, tree.Prefix)))
	must(os.Symlink("mpiexec", filepath.Join(bin, "rank")))
	must(os.Setenv("PATH", bin+":"+os.Getenv("PATH")))
	m.Run()
	must(os.RemoveAll(installation))
}

func must(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		syscall.Exit(99)
	}
}

// act plays an MPI program, one word a step. A step such as 1:abort is for that rank alone.
func act(steps []string) {
	var c *pmi.Client
	for _, step := range steps {
		if who, what, ok := strings.Cut(step, ":"); ok && who == os.Getenv("PMI_RANK") {
			step = what
		}
		verb, object, _ := strings.Cut(step, "=")
		number, _ := strconv.Atoi(object)
		switch verb {
		case "init":
			var err error
			c, err = pmi.Connect(os.Getenv)
			must(err)
		case "who":
			if c == nil {
				fmt.Println("alone")
			} else {
				fmt.Printf("%d/%d program %d\n", c.Rank, c.Size, c.Appnum)
			}
		case "turns":
			for turn := range 3 * c.Size {
				if turn%c.Size == c.Rank {
					fmt.Print(turn, " ")
				}
				must(c.Barrier())
			}
		case "barrier":
			must(c.Barrier())
		case "finalize":
			must(c.Finalize())
		case "abort":
			_, err := syscall.Write(c.FD, fmt.Appendf(nil, "cmd=abort exitcode=%d\n", number)) // as capi/c/abort.c does
			must(err)
			syscall.Exit(0)
		case "maxes": // as MPICH's library does
			_, err := syscall.Write(c.FD, []byte("cmd=get_maxes\n"))
			must(err)
			_, err = syscall.Read(c.FD, make([]byte, 256))
			must(err)
		case "exit":
			syscall.Exit(number)
		case "kill":
			must(syscall.Kill(os.Getpid(), syscall.SIGKILL))
		case "hang":
			time.Sleep(time.Hour)
		case "spawn":
			if err := c.Spawn([]pmi.Program{{Count: 2, Args: strings.Split(object, ",")}}, "port"); err != nil {
				fmt.Println(err)
			}
		case "run":
			words := strings.Split(object, ",")
			child := exec.Command(words[0], words[1:]...)
			child.Stdout, child.Stderr = os.Stdout, os.Stderr
			must(child.Run())
		}
	}
}

// A running is a shell command. Its output ends only when no process of the job is left to hold it.
type running struct {
	*exec.Cmd
	pipe   *os.File
	output *bufio.Reader
}

func start(t *testing.T, script string) running { return startOn(t, nil, script) }

// startOn gives the command a terminal, if there is one, as its standard input.
func startOn(t *testing.T, terminal *os.File, script string) running {
	t.Helper()
	const patience = time.Minute
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	reader, writer, err := os.Pipe()
	must(err)
	must(reader.SetDeadline(time.Now().Add(patience)))
	r := running{exec.CommandContext(ctx, "bash", "-c", script), reader, bufio.NewReader(reader)}
	r.Dir, r.Stdout, r.Stderr = t.TempDir(), writer, writer
	r.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: terminal != nil}
	if terminal != nil {
		r.Stdin = terminal
	}
	must(r.Start())
	must(writer.Close())
	return r
}

// finish returns the rest of the output, and the status as a shell would give it.
func (r running) finish(t *testing.T) (string, int) {
	t.Helper()
	output, err := io.ReadAll(r.output)
	if err != nil {
		t.Errorf("a process is left: %v", err)
	}
	must(r.pipe.Close())
	_ = r.Wait()
	if status := r.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return string(output), 128 + int(status.Signal())
	}
	return string(output), r.ProcessState.ExitCode()
}

type scenario struct {
	script string
	status int
	output string // a regular expression for all of it
}

func play(t *testing.T, scenarios map[string]scenario) {
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			output, status := start(t, s.script).finish(t)
			if status != s.status || !regexp.MustCompile("^(?:"+s.output+")\n?$").MatchString(output) {
				t.Errorf("%s\ngave status %d and\n%s\nwant status %d and\n%s", s.script, status, output, s.status, s.output)
			}
		})
	}
}
