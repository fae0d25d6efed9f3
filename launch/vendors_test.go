package launch

import (
	testflag "flag"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"gompi/shmem/topology"
)

// Each vendor is a launcher that prints where it would put the ranks on the machine in machine.xml.
var vendors = []struct {
	letter  string
	path    *string
	command string
	binding string // matches a rank's number and its binding
	cpus    func(binding string) topology.Set
}{
	{"H", testflag.String("hydra", "", "compare placements with this mpiexec.hydra"),
		`HWLOC_XMLFILE=machine.xml HYDRA_TOPO_DEBUG=1 "$LAUNCHER"`, `process (\d+) binding: (\d+)`,
		func(bits string) (cpus topology.Set) {
			for cpu, bit := range bits {
				if bit == '1' {
					cpus = append(cpus, cpu)
				}
			}
			return cpus
		}},
	{"4", testflag.String("openmpi4", "", "compare placements with this mpirun of Open MPI 4"),
		`HWLOC_XMLFILE=machine.xml HWLOC_THISSYSTEM=1 "$LAUNCHER" --allow-run-as-root --display-map`, `rank: (\d+) Bound: .*:(\[.*)`,
		func(picture string) (cpus topology.Set) { // as in [BB/B./..][../../..]
			threads := strings.NewReplacer("[", "", "]", "", "/", "").Replace(picture)
			for _, cpu := range sixteenCores.CPUs() {
				if threads[cpu%16*2+cpu/16] == 'B' {
					cpus = append(cpus, cpu)
				}
			}
			return cpus
		}},
	{"5", testflag.String("openmpi5", "", "compare placements with this mpirun of Open MPI 5"),
		`"$LAUNCHER" --allow-run-as-root --prtemca hwloc_use_topo_file machine.xml --runtime-options donotlaunch --display map`,
		`rank: (\d+) Bound: package\[\d]\[(.*)]`,
		func(list string) (cpus topology.Set) { // as in core:L0-3 or hwt:L0,16
			kind, numbers, _ := strings.Cut(list, ":L")
			listed, _ := topology.ParseSet(numbers)
			for _, cpu := range sixteenCores.CPUs() {
				if listed.Has(cpu) || kind == "core" && listed.Has(cpu-16) {
					cpus = append(cpus, cpu)
				}
			}
			return cpus
		}},
}

// The launchers are given a description of the machine, and run on this host alone.
func TestVendorsPlaceAlike(t *testing.T) {
	const describe = `lstopo-no-graphics -i 'package:2 numa:2 l3:2 l2:2 l1:1 core:1 pu:2(indexes=2*16:1*2)' machine.xml; `
	for _, v := range vendors {
		t.Run(v.letter, func(t *testing.T) {
			if *v.path == "" {
				t.Skip("its launcher is not named; see .ci/jobs/vendors.sh")
			}
			t.Setenv("LAUNCHER", *v.path)
			t.Setenv("RANKS", rankFile)
			for _, p := range placements {
				if !strings.Contains(p.launchers, v.letter) {
					continue
				}
				output, _ := start(t, describe+`echo "$RANKS" >ranks; `+v.command+" "+p.line+" true").finish(t)
				lines := regexp.MustCompile(v.binding).FindAllStringSubmatch(output, -1)
				sets := make([]topology.Set, len(lines))
				for _, line := range lines {
					rank, _ := strconv.Atoi(line[1])
					sets[rank] = v.cpus(line[2])
				}
				if got := spell(sets); got != p.want {
					t.Errorf("%s:\n got %s\nwant %s\n%.500s", p.line, got, p.want, output)
				}
			}
		})
	}
}
