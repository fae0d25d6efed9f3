package launch

import (
	"strings"
	"syscall"
	"testing"
)

func TestJobs(t *testing.T) {
	play(t, map[string]scenario{
		"programs": {"mpiexec -n 2 rank init who finalize : rank init who finalize | sort", 0,
			"0/3 program 0\n1/3 program 0\n2/3 program 1"},
		"printing in turn": {"mpiexec -n 4 rank init turns finalize", 0, "0 1 2 3 4 5 6 7 8 9 10 11 "},
		"variables": {`A=0 mpiexec -x A=1 -genv B 2 -env B 3 sh -c 'echo $A $B $OMPI_COMM_WORLD_RANK' : sh -c 'echo $A $B $MPI_LOCALNRANKS' | sort`,
			0, "1 2 2\n1 3 0"},
		"directory":         {"mkdir d; printf '#!/bin/sh\\nbasename \"$PWD\"' >d/p; chmod +x d/p; mpiexec -n 1 -wdir d p; mpiexec -n 1 -wdir d d/p", 0, "d\nd"},
		"standard input":    {`head -c 3000000 /dev/zero | mpiexec -n 2 sh -c 'echo $PMI_RANK $(wc -c)' | sort`, 0, "0 3000000\n1 0"},
		"input elsewhere":   {`echo x | mpiexec -n 2 --stdin 1 sh -c 'echo $PMI_RANK $(cat)' | sort`, 0, "0\n1 x"},
		"other descriptors": {"mpiexec -n 2 sh -c 'echo x >&3' 3>&1", 0, "x\nx"},
		"a shell's child":   {"exec mpiexec -n 1 echo x > >(cat; echo end)", 0, "x\nend"},
		"tags":              {`mpiexec -n 2 --tag-output sh -c 'echo a; printf b' | sort`, 0, `\[0] a\n\[0] b\n\[1] a\n\[1] b`},
		"long tagged line":  {`mpiexec -n 1 -l head -c 200000 /dev/zero | wc -c`, 0, "200004"},
		"binding": {`mpiexec -n 1 --bind-to hwthread --report-bindings grep Cpus_allowed_list /proc/self/status`, 0,
			`mpiexec: rank 0: CPUs \d+ \(NUMA node \d+, socket \d+\)\nCpus_allowed_list:\t\d+`},
		"a rank's child":    {"mpiexec -n 2 rank init 0:run=rank,init,who finalize 1:run=rank,init,who", 0, "alone\nalone"},
		"nested job":        {"mpiexec -n 2 rank init 0:run=mpiexec,-n,1,rank,init,who,finalize barrier finalize", 0, "0/1 program 0"},
		"script":            {"mpiexec -n 2 sh -c 'rank init barrier finalize; rank init barrier 1:who finalize; true'", 0, "1/2 program 0"},
		"exec in a script":  {"mpiexec -n 1 sh -c 'rank init finalize; exec rank init run=sleep,0.3 who finalize'", 0, "0/1 program 0"},
		"spawned job":       {"mpiexec -n 1 rank init spawn=rank,init,barrier,1:who,finalize finalize", 0, "1/2 program 0"},
		"spawn of nothing":  {"mpiexec -n 1 rank init spawn=absent finalize", 0, `cannot run "absent": no such program`},
		"misspelt setting":  {"GOMPI_DIRET=0 mpiexec -n 2 true", 0, `mpiexec: GOMPI_DIRET is not a setting; did you mean GOMPI_DIRECT\?`},
		"prefix under PMIx": {`PMIX_RANK=3 SLURM_STEP_NUM_TASKS=4 gompi-exec sh -c 'echo $PMI_RANK $OMPI_COMM_WORLD_SIZE'`, 0, "3 4"},
		"prefix under srun": {`PMI_FD=9 PMI_RANK=7 PMI_SIZE=8 SLURM_NODEID=2 SLURM_STEP_TASKS_PER_NODE='3(x2),2' gompi-exec A=1 sh -c 'echo $A $OMPI_COMM_WORLD_RANK $MPI_LOCALNRANKS'`, 0, "1 7 2"},
	})
}

func TestFailures(t *testing.T) {
	const job = "mpiexec -n 3 rank init barrier "
	play(t, map[string]scenario{
		"exit":           {job + "1:who 1:exit=7 hang", 7, "1/3 program 0\nmpiexec: rank 1 exited with status 7"},
		"signal":         {job + "2:kill hang", 137, `mpiexec: rank 2 \(pid \d+\) was killed by SIGKILL .*`},
		"abort":          {job + "1:abort=42 hang", 42, "mpiexec: rank 1 aborted the job with code 42"},
		"abort with 256": {job + "1:abort=256 hang", 1, "mpiexec: rank 1 aborted the job with code 256"},
		"abort with 0":   {job + "1:abort=0 hang", 0, "mpiexec: rank 1 aborted the job with code 0"},
		"no finalize":    {job + "0:exit=0 hang", 1, "mpiexec: rank 0 exited without calling MPI_Finalize"},
		"after finalize": {job + "finalize 1:exit=3 0:run=sleep,0.6 0:who >out; s=$?; cat out; exit $s", 3, "mpiexec: rank 1 exited with status 3\n0/3 program 0"},
		"no init":        {"mpiexec -n 2 rank 1:exit=0 init barrier", 1, "mpiexec: rank 1 exited without calling MPI_Init.*"},
		"inside a script": {"mpiexec -n 1 sh -c 'rank init; sleep 999'", 1,
			`mpiexec: the MPI program of rank 0 \(pid \d+\) ended without calling MPI_Finalize`},
		"deaf ranks":       {`mpiexec sh -c 'trap "" TERM; touch deaf; sleep 999' : sh -c 'until [ -e deaf ]; do sleep 0.01; done; exit 4'`, 4, "mpiexec: rank 1 exited with status 4"},
		"between programs": {"mpiexec -n 2 sh -c 'rank init barrier finalize 1:exit=6 && rank init barrier'", 6, "mpiexec: rank 1 exited with status 6"},
		"in a spawned":     {"mpiexec -n 1 rank init spawn=rank,init,1:exit=5,hang hang", 5, "mpiexec: rank 1 of spawned job 1 exited with status 5"},
		"nonsense":         {`mpiexec -n 1 bash -c 'echo hello >&$PMI_FD; sleep 999'`, 1, `mpiexec: rank 0 sent the launcher "hello".*`},
		"timeout":          {"mpiexec -n 2 --timeout 0.05 sleep 999", 124, "mpiexec: the job ran past its time limit of 50ms"},
		"strays":           {"mpiexec -n 2 sh -c 'env -i sh -c \"sleep 999; true\" &'", 0, ""},
		"a daemon":         {"mpiexec -n 1 sh -c 'setsid env -i sh -c \"sleep 999; true\" & exit 3'", 3, "mpiexec: rank 0 exited with status 3"},
		"missing program":  {"mpiexec -n 2 echo ran : absent", 127, `mpiexec: cannot run "absent": no such program`},
		"not executable":   {"touch p; mpiexec -n 2 ./p", 126, `mpiexec: cannot run "./p": it is not executable`},
		"not a program":    {"echo x >p; chmod +x p; mpiexec sleep 999 : ./p", 126, `mpiexec: cannot run "./p": it is neither a program .*`},
		"bad directory":    {"mpiexec -wdir absent true", 2, `mpiexec: cannot enter the directory "absent": .*`},
		"bad setting":      {"mpiexec -n 2 -x GOMPI_DIRECT=2 true", 2, `mpiexec: GOMPI_DIRECT is "2".*`},
		"too many files":   {"ulimit -n 40; mpiexec -n 38 sleep 999", 126, "mpiexec: .*raise ulimit -n"},
		"far too many":     {"ulimit -n 40; mpiexec -n 1000000 true", 1, "mpiexec: .*raise ulimit -n"},
	})
}

func TestDaemonsOutliveAJobThatSucceeds(t *testing.T) {
	// The daemon holds the rank's output, and answers only when mpiexec has gone.
	const job = `mkfifo up go answer; mpiexec -n 1 $flag sh -c 'setsid sh -c "echo >up; read a <go; echo alive >answer" & read a <up; echo done'
		timeout 20 sh -c 'echo >go; cat answer'`
	play(t, map[string]scenario{
		"plain":  {job, 0, "done\nalive"},
		"tagged": {"flag=-l; " + job, 0, `\[0] done\nalive`},
	})
}

func TestClosedStandardStreams(t *testing.T) {
	const look = `mpiexec -n 1 sh -c 'echo out; echo err >&2; rank init finalize; cat; echo $(readlink /proc/$$/fd/[012]) >&3' 3>&1 `
	play(t, map[string]scenario{
		"all":   {look + "<&- >&- 2>&-", 0, "/dev/null /dev/null /dev/null"},
		"input": {look + "<&-", 0, `out\nerr\n/dev/null pipe:\S+ pipe:\S+`},
		"error": {"mpiexec -n 2 rank init barrier 1:exit=3 hang 2>&- <&-", 3, ""},
	})
}

func TestFewOpenFiles(t *testing.T) {
	play(t, map[string]scenario{
		"each limit": {`for n in $(seq 4 24); do (ulimit -n $n; exec mpiexec -n 2 -l true) 2>&1; done | grep -v 'raise ulimit -n$'`, 1, ""},
	})
}

func TestNothingOutlivesTheLauncher(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL, -syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			r := start(t, `exec mpiexec -n 2 sh -c 'setsid mpiexec -n 1 sh -c "setsid sleep 999 & echo ready; wait" & wait'`)
			for range 2 {
				if line, err := r.output.ReadString('\n'); line != "ready\n" {
					t.Fatalf("read %q, %v", line, err)
				}
			}
			pid := r.Process.Pid
			if signal < 0 { // for the whole process group
				pid, signal = -pid, -signal
			}
			must(syscall.Kill(pid, signal))
			output, status := r.finish(t)
			if status != 128+int(signal) || signal != syscall.SIGKILL && !strings.Contains(output, "ending the job on SIG") {
				t.Errorf("status %d and output %q", status, output)
			}
		})
	}
}

func TestTaggedPromptShows(t *testing.T) {
	r := start(t, `exec mpiexec -n 1 --tag-output sh -c 'printf "name?"; exec sleep 999'`)
	if prompt, err := r.output.ReadString('?'); prompt != "[0] name?" {
		t.Errorf("read %q, %v", prompt, err)
	}
	must(r.Process.Kill())
	r.finish(t)
}
