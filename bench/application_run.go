package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"gompi/shmem/topology"
)

// A report is what a job has printed.
type report struct {
	directory string
	text      []byte
	writes    []write
	faults    error // of looking for what is not there
}

type write struct {
	end  int // in the text
	when time.Time
}

func (r *report) Write(p []byte) (int, error) {
	r.text = append(r.text, p...)
	r.writes = append(r.writes, write{len(r.text), time.Now()})
	return len(p), nil
}

// takeFile adds a file that the job wrote, and removes it.
func (r *report) takeFile(name string) {
	path := filepath.Join(r.directory, name)
	text, err := os.ReadFile(path)
	r.text, r.faults = append(r.text, text...), errors.Join(r.faults, err, os.Remove(path))
}

func (r *report) find(pattern string) []int {
	found := regexp.MustCompile("(?m)^" + pattern).FindSubmatchIndex(r.text)
	if found == nil {
		r.faults = errors.Join(r.faults, fmt.Errorf("no line of the output is like %q", pattern))
		return make([]int, 4)
	}
	return found
}

// number returns the one that follows a pattern at the start of a line.
func (r *report) number(pattern string) float64 {
	found := r.find(pattern + `([0-9][0-9.e+-]*)`)
	value, _ := strconv.ParseFloat(string(r.text[found[2]:found[3]]), 64) // find has reported it if there is none
	return value
}

// arrival returns when a line was printed.
func (r *report) arrival(line string) time.Time {
	end := r.find(line + "$")[1]
	for _, w := range r.writes {
		if w.end >= end {
			return w.when
		}
	}
	return time.Time{}
}

// A memoryUse holds the peaks of a job's ranks, in bytes.
type memoryUse struct {
	proportional    float64 // the sum over the ranks, in which a shared page counts once
	largestResident float64
	gompi           bool // some rank had loaded it
}

// look takes in the ranks that descend from a process.
func (m *memoryUse) look(launcher int, program string, seekGompi bool) {
	var sum float64
	for pending := []string{strconv.Itoa(launcher)}; len(pending) > 0; pending = pending[1:] {
		process := "/proc/" + pending[0]
		lists, _ := filepath.Glob(process + "/task/*/children") // the pattern is well formed
		for _, list := range lists {
			pending = append(pending, strings.Fields(topology.System(list))...)
		}
		if topology.System(process+"/comm") != program {
			continue
		}
		share, _ := procField(process+"/smaps_rollup", "Pss") // a rank that has just ended has none
		resident, _ := procField(process+"/status", "VmHWM")
		sum, m.largestResident = sum+share, max(m.largestResident, resident)
		m.gompi = m.gompi || seekGompi && strings.Contains(topology.System(process+"/maps"), "libgompi")
	}
	m.proportional = max(m.proportional, sum)
}

func (b *bench) runApplication(a application, l *library, directory string, ranks int, watched bool) (_ []figure, use memoryUse, err error) {
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	r := &report{directory: directory}
	cmd := command(ctx, slices.Concat(applicationSettings, l.launcherFor(ranks), []string{"-n", strconv.Itoa(ranks)}), a.command...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = directory, r, os.Stderr
	if err := cmd.Start(); err != nil {
		return nil, use, err
	}
	exit := make(chan error, 1)
	go func() { exit <- cmd.Wait() }()
	for watched && len(exit) == 0 {
		start := time.Now()
		use.look(cmd.Process.Pid, a.command[0], l == b.libraries[0])
		time.Sleep(min(max(10*time.Millisecond, 10*time.Since(start)), 100*time.Millisecond)) // the job needs the CPUs
	}
	if err := <-exit; err != nil {
		return nil, use, fmt.Errorf("%w\n%s", err, r.text[max(0, len(r.text)-1000):])
	}
	figures := a.figures(r)
	return figures, use, r.faults
}
