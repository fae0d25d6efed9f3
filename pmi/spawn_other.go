package pmi

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gompi/internal/hostname"
	"gompi/internal/mem"
)

// This file spawns through another launcher than gompi's. Each carries different things to the new
// processes, and mangles different punctuation. So it is asked only to run gompi-exec on some hosts, and
// everything else travels in that command's arguments, as base 64.

// ParentVariable gives a process that another launcher has spawned the port at which its parents wait.
const ParentVariable = "_GOMPI_PARENT"

// The first argument of gompi-exec, if the others are a packed program.
const (
	RunPacked  = "--spawned" // it runs the program
	FindPacked = "--find"    // it only writes to its standard input, a socket, why it cannot
)

// maxWord keeps a request within the 1,024 bytes that Slurm takes.
const maxWord = 900

// Pack returns a program as arguments that every launcher leaves alone.
func Pack(p Program) (words []string) {
	for word := range slices.Chunk(base64.RawURLEncoding.AppendEncode(nil, []byte(encodePrograms([]Program{p}))), maxWord) {
		words = append(words, string(word))
	}
	return words
}

// Unpack is the inverse of Pack.
func Unpack(words []string) (Program, error) {
	text, err := base64.RawURLEncoding.DecodeString(strings.Join(words, ""))
	programs := decodePrograms(message(text))
	if err != nil || len(programs) != 1 {
		return Program{}, errors.New("the launcher has damaged the command line of a spawned process")
	}
	return programs[0], nil
}

// SpawnBy has the launcher start another job, whose ranks find port in Client.Parent. prefix is the path of
// gompi-exec.
func (c *Client) SpawnBy(prefix string, programs []Program, port string) error {
	var wrapped []Program
	for _, p := range programs {
		if p.Env = append(slices.Clone(p.Env), ParentVariable+"="+port); p.Count > 0 {
			wrapped = append(wrapped, Program{Count: p.Count, Host: p.Host, Args: append([]string{prefix, RunPacked}, Pack(p)...)})
		}
	}
	if err := c.spawn(wrapped); err != nil {
		return fmt.Errorf("the launcher cannot spawn; Hydra, srun --mpi=pmi2 and Open MPI's mpirun can (%w)", err)
	}
	return nil
}

func (p *pmi1) spawn(programs []Program) error {
	var request []string
	for i, program := range programs {
		request = append(request, "mcmd=spawn", "nprocs="+strconv.Itoa(program.Count), "execname="+program.Args[0],
			"totspawns="+strconv.Itoa(len(programs)), "spawnssofar="+strconv.Itoa(i+1))
		for n, arg := range program.Args[1:] {
			request = append(request, "arg"+strconv.Itoa(n+1)+"="+arg)
		}
		request = append(request, "argcnt="+strconv.Itoa(len(program.Args)-1), "preput_num=0")
		if hosts := hostList(programs); hosts != "" && i == len(programs)-1 { // Hydra has one list for a whole job
			request = append(request, "info_num=1", "info_key_0=host", "info_val_0="+hosts, "endcmd")
		} else {
			request = append(request, "info_num=0", "endcmd")
		}
	}
	_, err := p.answer("mcmd=spawn", "spawn_result", p.send(strings.Join(request, "\n")))
	return err
}

// hostList returns the hosts of a job's ranks in order, or "" if no program names one.
func hostList(programs []Program) string {
	if !slices.ContainsFunc(programs, func(p Program) bool { return p.Host != "" }) {
		return ""
	}
	var hosts []string
	for _, p := range programs {
		host := cmp.Or(p.Host, hostname.Here())
		if len(programs) > 1 && !strings.ContainsAny(host, ":,") {
			host += ":" + strconv.Itoa(p.Count)
		}
		hosts = append(hosts, host)
	}
	return strings.Join(hosts, ",")
}

func (p *pmix) spawn(programs []Program) error {
	type pmixApp struct {
		command, args mem.Addr
		_, _          mem.Addr // the environment and the directory
		count         int32
		infos         mem.Addr
		infoCount     int
	}
	var c cMemory
	defer c.free()
	var apps []pmixApp
	for _, program := range programs {
		app := pmixApp{command: c.string(program.Args[0]), args: c.strings(program.Args...), count: int32(program.Count)}
		if program.Host != "" {
			app.infos, app.infoCount = place(&c, c.info("pmix.host", program.Host)), 1
		}
		apps = append(apps, app)
	}
	return p.invoke(&c, "PMIx_Spawn", 0, 0, place(&c, apps...), mem.Addr(len(apps)), place(&c, pmixProc{}))
}
