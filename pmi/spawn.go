package pmi

import (
	"errors"
	"strconv"
	"strings"

	"gompi/internal/descriptor"
)

// A Program is some ranks of a job that all run the same command.
type Program struct {
	Count int
	Args  []string // the first names the program
	Env   []string // NAME=value, added to what the ranks inherit
	Host  string   // where a launcher that reaches other hosts is to start them; "" for where it likes
	Dir   string   // the working directory; "" for the launcher's
	Path  string   // directories to search before PATH, joined by colons
}

// SpawnerName is the name under which mpiexec serves the process that started it, on its standard input.
const SpawnerName = "gompi-spawner"

// Adopt opens a session with a launcher that the caller has started for itself, in order to spawn.
func Adopt(fd int) (*Client, error) { return greet(&pmi1{socket: descriptor.Hold(fd), size: 1}) }

// Spawn has the launcher start another job, whose ranks find port in Client.Parent. PMI-1's own
// command for this cannot carry every argument, so this one is gompi's, and needs Client.Ours.
func (c *Client) Spawn(programs []Program, port string) error {
	p, err := c.ours()
	if err != nil {
		return err
	}
	reply, err := p.call("cmd=start_job parent="+escape(port)+encodePrograms(programs), "start_job_result")
	if fault := reply.field("fault"); fault != "" {
		return errors.New(unescape(fault))
	}
	return err
}

// encodePrograms writes fields in order: each count begins a program.
func encodePrograms(programs []Program) string {
	var text strings.Builder
	put := func(name string, values ...string) {
		for _, value := range values {
			text.WriteString(" " + name + "=" + escape(value))
		}
	}
	for _, p := range programs {
		put("count", strconv.Itoa(p.Count))
		put("arg", p.Args...)
		put("env", p.Env...)
		put("dir", p.Dir)
		put("path", p.Path)
	}
	return text.String()
}

func decodePrograms(m message) []Program {
	var programs []Program
	p := new(Program)
	for word := range strings.FieldsSeq(string(m)) {
		name, text, _ := strings.Cut(word, "=")
		switch value := unescape(text); name {
		case "count":
			count, _ := strconv.Atoi(value)
			programs = append(programs, Program{Count: count})
			p = &programs[len(programs)-1]
		case "arg":
			p.Args = append(p.Args, value)
		case "env":
			p.Env = append(p.Env, value)
		case "dir":
			p.Dir = value
		case "path":
			p.Path = value
		}
	}
	return programs
}
