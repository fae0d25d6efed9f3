package launch

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gompi/shmem/topology"
	"gompi/shmem/topology/topologytest"
)

// placeLine returns the CPUs that some flags, after some variables, give the ranks on a machine.
func placeLine(t *testing.T, shape topologytest.Shape, line string) []topology.Set {
	t.Helper()
	words := strings.Fields(line + " p")
	flags := slices.IndexFunc(words, func(word string) bool { return !isAssignment(word) })
	o, err := parse(words[flags:], environ(words[:flags]).get)
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	machine := topology.Read(shape.Files(), shape.CPUs())
	o.perHost = cmp.Or(o.placement.PerHost(machine), o.perHost)
	ranks, err := o.settleCounts(o.placement.Room(machine, maxRanks))
	must(err)
	sets, err := o.placement.Assign(machine, ranks)
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return sets
}

func TestEvenShares(t *testing.T) {
	// Cores 0-3 are node 0 and 4-7 node 1; CPUs n and n+8 are one core.
	shape := topologytest.Shape{Sockets: 2, Nodes: 1, L3s: 2, Cores: 2, Threads: 2}
	for line, want := range map[string]string{
		"-n 1":                   "[0-15]",
		"-n 2":                   "[0-3,8-11 4-7,12-15]",
		"-n 3":                   "[0-1,8-9 2-3,10-11 4-7,12-15]",
		"-n 16":                  "[0 8 1 9 2 10 3 11 4 12 5 13 6 14 7 15]",
		"-n 17":                  fmt.Sprint(slices.Repeat([]string{"0-15"}, 17)),
		"-n 2 --bind-to none":    "[0-15 0-15]",
		"-n 2 --bind-to core":    "[0,8 4,12]",
		"-n 2 -bind-to hwthread": "[0 4]",
		"-n 2 --bind-to l3cache": "[0-1,8-9 4-5,12-13]",
		"-n 1 --bind-to numa":    "[0-3,8-11]",
		"-n 3 --bind-to socket":  "[0-3,8-11 0-3,8-11 4-7,12-15]",
		"-n 2 --cpus-per-rank 3": "[0-2,8-10 4-6,12-14]",
		"-n 1 --cpus-per-rank 6": "[0-5,8-13]",
	} {
		if got := fmt.Sprint(placeLine(t, shape, line)); got != want {
			t.Errorf("%s binds to %s, want %s", line, got, want)
		}
	}
}

// sixteenCores has 2 sockets of 2 NUMA nodes, each of 2 caches with 2 cores. CPUs n and n+16 are core n.
var sixteenCores = topologytest.Shape{Sockets: 2, Nodes: 2, L3s: 2, Cores: 2, Threads: 2}

const rankFile = "rank 0=localhost slot=1:0-2\nrank 2=localhost slot=3,5\nrank 1=localhost slot=0:1\n"

// In placements, a rank has whole cores unless its list starts with t, for hardware threads. Launchers
// are those that give the same: 4 and 5 for Open MPI, and H for Hydra. See vendors_test.go.
var placements = []struct{ launchers, line, want string }{
	{"45", "-n 2 --map-by socket", "0-7 8-15"},
	{"4", "-n 4 --map-by socket", "0-7 8-15 0-7 8-15"},
	{"5", "-n 4 --map-by package", "0-7 0-7 8-15 8-15"},
	{"4H", "-n 5 -map-by socket -bind-to core", "0 8 1 9 2"},
	{"5", "-n 5 --map-by package --bind-to core", "0 1 2 8 9"},
	{"45", "-n 5 --map-by socket --bind-to core --rank-by slot", "0 8 1 9 2"},
	{"5", "-n 5 --map-by package --bind-to core --rank-by span", "0 8 1 9 2"},
	{"5", "-n 5 --map-by package:span --bind-to core", "0 8 1 9 2"},
	{"5", "-n 6 --map-by numa --bind-to core --rank-by fill", "0 1 4 5 8 12"},
	{"4", "-n 4 --map-by socket:PE=2", "0-1 8-9 2-3 10-11"},
	{"4", "-n 4 --map-by socket:PE=2 --rank-by core", "0-1 2-3 8-9 10-11"},
	{"4", "-n 4 --map-by socket --rank-by core", "0-7 0-7 8-15 8-15"},
	{"5", "--map-by package:PE=4", "0-3 4-7 8-11 12-15"},
	{"4", "-n 6 --map-by numa", "0-3 4-7 8-11 12-15 0-3 4-7"},
	{"45", "-n 3 --map-by l3cache", "0-1 2-3 4-5"},
	{"45", "-n 3 --map-by core", "0 1 2"},
	{"45", "-n 3 --map-by hwthread", "t0 t16 t1"},
	{"45", "-n 3 --map-by node --bind-to core", "0 1 2"},
	{"4", "-n 3 --map-by slot:PE=3", "0-2 3-5 6-8"},
	{"45", "-n 3 --map-by slot:PE=3 --use-hwthread-cpus", "t0-1,16 t2,17-18 t3-4,19"},
	{"4H", "-n 3 -map-by core -bind-to socket", "0-7 0-7 0-7"},
	{"4H", "-n 3 -map-by socket -bind-to numa", "0-3 8-11 4-7"},
	{"4H", "-n 3 -map-by socket -bind-to hwthread", "t0 t8 t16"},
	{"5", "--map-by ppr:2:socket", "0-7 0-7 8-15 8-15"},
	{"5", "-npersocket 2", "0-7 0-7 8-15 8-15"},
	{"4", "-n 3 -npersocket 2 --bind-to core", "0 1 8"},
	{"5", "--map-by ppr:1:numa", "0-3 4-7 8-11 12-15"},
	{"5", "--map-by ppr:1:l3cache --bind-to core", "0 2 4 6 8 10 12 14"},
	{"5", "--map-by ppr:1:core", "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15"},
	{"45", "--map-by ppr:2:socket:PE=3", "0-2 3-5 8-10 11-13"},
	{"4", "--map-by ppr:2:socket:PE=3 --rank-by socket", "0-2 8-10 3-5 11-13"},
	{"45", "--map-by ppr:3:node:PE=2", "0-1 2-3 4-5"},
	{"5", "-n 3 --map-by pe-list=1,3,5,7:ordered", "1 3 5"},
	{"5", "-n 2 --map-by pe-list=1,3", "1,3 1,3"},
	{"4", "--rankfile ranks", "8-10 1 3,5"},
	{"5", "--map-by rankfile:file=ranks", "8-10 1 3,5"},
	{"H", "-n 3 -bind-to core:2", "0-1 2-3 4-5"},
	{"H", "-n 7 -bind-to core:3", "0-2 3-5 6-8 9-11 12-14 0-1,15 2-4"},
	{"H", "-n 3 -bind-to numa:2", "0-7 8-15 0-7"},
	{"H", "-n 3 -bind-to hwthread:3", "t0-1,16 t2,17-18 t3-4,19"},
	{"H", "-n 5 -bind-to core:3 -map-by socket", "0-2 8-10 3-5 11-13 0,6-7"},
	{"H", "-n 5 -bind-to core -map-by core:4", "0 4 8 12 1"},
	{"H", "-n 3 -bind-to core:4 -map-by core:2", "0-3 2-5 4-7"},
	{"H", "-n 3 -bind-to rr", "t0 t1 t2"},
	{"H", "-n 3 -bind-to user:0+2,17,4", "t0,2 t17 t4"},
	{"", "-n 4 -bind-to user:1-2x2,0+16", "t1-2 t1-2 0 0-15"},
	{"", "-n 3 --map-by core:PE=2", "0-1 2-3 4-5"},
	{"", "-n 2 --map-by slot", "0-7 8-15"},
	{"", "-n 2 --mca hwloc_base_binding_policy none", "0-15 0-15"},
	{"", "OMPI_MCA_rmaps_base_mapping_policy=numa -n 2", "0-3 4-7"},
	{"", "HYDRA_BINDING=core:2 -n 2", "0-1 2-3"},
	{"", "HYDRA_BINDING=core:2 -n 2 --bind-to none", "0-15 0-15"},
	{"", "I_MPI_PIN=off I_MPI_PIN_DOMAIN=core -n 2", "0-15 0-15"},
	{"", "I_MPI_PIN_PROCESSOR_LIST=3,0-1 -n 4", "t3 t0 t1 t3"},
	{"", "OMP_NUM_THREADS=4 -n 2 -genv I_MPI_PIN_DOMAIN omp", "0-1 4-5"},
	{"", "-n 4 -binding pin=1;domain=socket", "0-7 0-7 8-15 8-15"},
}

// spell writes each rank's CPUs as placements does.
func spell(sets []topology.Set) string {
	var words []string
	for _, cpus := range sets {
		cores := slices.DeleteFunc(slices.Clone(cpus), func(cpu int) bool { return !cpus.Has(cpu + 16) })
		if 2*len(cores) == len(cpus) {
			words = append(words, cores.String())
		} else {
			words = append(words, "t"+cpus.String())
		}
	}
	return strings.Join(words, " ")
}

func TestPlacements(t *testing.T) {
	ranks := writeFile(t, filepath.Join(t.TempDir(), "ranks"), rankFile)
	for _, p := range placements {
		if got := spell(placeLine(t, sixteenCores, strings.Replace(p.line, "ranks", ranks, 1))); got != p.want {
			t.Errorf("%s:\n got %s\nwant %s", p.line, got, p.want)
		}
	}
}

func TestRankFiles(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeffRANK 1 = b  slot = 0 : 1 - 2 # x\r\nrank 0=+n1 slots=*": "[{y 1} {b 1}] [* 0:1-2]",
		"rank 0=a slot=0\nrank 1=a slot=1":                             "[{a 2}] [0 1]",
		"rank 0=a slot=0\n\nrank 0=a slot=1":                           "line 3: rank 0 has a line already",
		"rank 1=a slot=0":                                              "has no line for rank 0",
		"rank 0=a":                                                     "line 1: \"rank 0=a\" is not of the form",
		"rank 0=a slot=0 1":                                            "is not of the form",
		"rank 0=a slot=3-1":                                            `line 1: "3-1" is not a number or a range`,
		"rank 0=+n2 slot=0":                                            "names host +n2",
	} {
		o, err := parseLine("-H x,y -rf " + writeFile(t, filepath.Join(t.TempDir(), "ranks"), text) + " p")
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(o.hosts, o.placement.List.Entries)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func TestPlacedJobs(t *testing.T) {
	const cpus = ` grep Cpus_allowed_list /proc/self/status`
	play(t, map[string]scenario{
		"rank file":    {`echo rank 0=localhost slot=0 >r; mpiexec --use-hwthread-cpus -rf r` + cpus, 0, `Cpus_allowed_list:\t\d+`},
		"no such core": {`echo rank 0=localhost slot=8000 >r; mpiexec -rf r true`, 2, "mpiexec: cannot bind rank 0: slot 8000 names core 8000.*"},
		"short file":   {`echo rank 0=localhost slot=0 >r; mpiexec -n 2 -rf r true`, 2, "mpiexec: cannot bind rank 1: the rank file ends at rank 0"},
		"no such CPU":  {`mpiexec -n 1 -bind-to user:8000 true`, 2, "mpiexec: cannot bind rank 0: it is given CPUs 8000.*"},
		"no room":      {`mpiexec -n 99 -npersocket 1 true`, 2, `mpiexec: ppr:1 leaves room for \d+ ranks .*`},
		"a batch system's hosts": {`echo b.invalid >h; export PBS_NODEFILE=h; mpiexec -n 1 true; echo localhost >h; mpiexec -n 1 true`, 0,
			"mpiexec: PBS_NODEFILE has no effect: to run on the hosts that it names, add --hostfile .*"},
		"display":     {`mpiexec -n 1 --display map true`, 0, "mpiexec: rank 0: CPUs .*"},
		"no launch":   {`mpiexec -n 1 --do-not-launch echo ran`, 0, "mpiexec: rank 0: CPUs .*"},
		"threads":     {`OMP_NUM_THREADS=2,1 mpiexec -n 2 --bind-to hwthread true`, 0, `mpiexec: OMP_NUM_THREADS is 2, but rank 0 has only CPUs \d+,.*`},
		"few threads": {`OMP_NUM_THREADS=1 mpiexec -n 2 --bind-to hwthread true`, 0, ""},
		// This Hydra starts only the second rank of four, as the only one on its host.
		"across hosts": {`printf '#!/bin/bash\nwhile [[ $1 != */gompi-exec ]]; do shift; done; exec "$@"' >mpiexec.hydra; chmod +x mpiexec.hydra
			PATH=.:$PATH PMI_FD=9 PMI_RANK=1 PMI_SIZE=4 MPI_LOCALRANKID=0 MPI_LOCALNRANKS=1 mpiexec -H a.invalid,b.invalid -n 4 \
			--map-by hwthread --report-bindings -outfile-pattern out.%r` + cpus + "; cat out.1", 0,
			`mpiexec: rank 1 on .*: CPUs \d+ .*\nCpus_allowed_list:\t\d+`},
	})
}

func FuzzFiles(f *testing.F) {
	f.Add("a slots=2 max_slots=4\r\nb : 3 # c\n")
	f.Add(rankFile)
	path := filepath.Join(f.TempDir(), "file")
	f.Fuzz(func(t *testing.T, text string) {
		writeFile(t, path, text)
		for _, flag := range []string{"-f", "-rf"} {
			o, err := parse([]string{flag, path, "p"}, environ(nil).get)
			if err == nil && (len(o.hosts) == 0 || slices.ContainsFunc(o.hosts, func(h host) bool { return checkHostName(h.name) != nil })) {
				t.Errorf("%s of %q gives the hosts %v", flag, text, o.hosts)
			}
		}
	})
}
