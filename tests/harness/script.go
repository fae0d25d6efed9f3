package harness

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"syscall"
	"testing"
	"time"
)

// Patience is far longer than any script takes. Past it, a job has hung.
const Patience = 3 * time.Minute

// Shell returns a command that runs a script in an empty folder. The script finds the fresh build in
// its path, and its arguments in $1 and on.
func Shell(t *testing.T, script string, args ...string) *exec.Cmd {
	t.Helper()
	bin := Built(t, "bin")
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	t.Cleanup(cancel)
	command := exec.CommandContext(ctx, "bash", append([]string{"-c", script, "bash"}, args...)...)
	command.Dir = t.TempDir()
	command.Env = append(os.Environ(), "PATH="+bin+":"+os.Getenv("PATH"), "TMPDIR="+command.Dir)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	command.WaitDelay = time.Second
	return command
}

// Expect runs a script, and checks its status, and all its output against a regular expression.
func Expect(t *testing.T, status int, output, script string, args ...string) {
	t.Helper()
	command := Shell(t, script, args...)
	got, err := command.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatalf("%s: %v\n%s", script, err, got)
	}
	if command.ProcessState.ExitCode() != status || !regexp.MustCompile("^(?:"+output+")\n?$").Match(got) {
		t.Errorf("%s %q\ngave %v and\n%s\nwant status %d and\n%s", script, args, command.ProcessState, got, status, output)
	}
}
