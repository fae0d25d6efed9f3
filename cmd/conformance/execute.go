package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

var errTimeout = errors.New("timed out")

const (
	gracePeriod = 3 * time.Second // For a launcher to end its ranks.
	outputLimit = 16 << 20
)

// An outcome is how a command ended.
type outcome struct {
	status         int // 128 plus the signal, if one killed it.
	stdout, stderr string
}

// execute runs a command in a process group of its own, so that a timeout ends all that it started
// and nothing else.
func execute(ctx context.Context, words []string, dir string, env []string, timeout time.Duration) (outcome, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var stdout, stderr limitedOutput
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	cmd.Env = append(cmd.Environ(), env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = gracePeriod
	if err := cmd.Start(); err != nil {
		return outcome{}, err
	}
	err := cmd.Wait()
	if ctx.Err() != nil || errors.Is(err, exec.ErrWaitDelay) {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // The group may be gone already.
	}

	result := outcome{exitStatus(cmd.ProcessState), stdout.text.String(), stderr.text.String()}
	switch {
	case ctx.Err() != nil:
		return result, fmt.Errorf("%w after %v", errTimeout, timeout)
	case errors.Is(err, exec.ErrWaitDelay):
		return result, errors.New("it left a process running")
	}
	return result, nil
}

func exitStatus(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

// limitedOutput keeps the start of what a runaway program prints.
type limitedOutput struct{ text strings.Builder }

func (l *limitedOutput) Write(p []byte) (int, error) {
	l.text.Write(p[:min(len(p), outputLimit-l.text.Len())])
	return len(p), nil
}
