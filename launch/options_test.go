package launch

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func parseLine(line string) (*options, error) { return parse(strings.Fields(line), environ(nil).get) }

func writeFile(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestPrograms(t *testing.T) {
	file := writeFile(t, filepath.Join(t.TempDir(), "app"), "# two\r\n-n 2 a\r\n\r\n-np 3 b x\r\n")
	for line, want := range map[string]string{
		"a -n 3":                           "[{8 [a -n 3] []   }] []",
		"-n4 a":                            "[{4 [a] []   }] []",
		"--np=4 -- -a":                     "[{4 [-a] []   }] []",
		"-n 2 -env A 1 a : -wdir d b":      "[{2 [a] [A=1]   } {1 [b] []  d }] []",
		"-x A=1 -x B -genv C=2=3 -c 1 a":   "[{1 [a] []   }] [A=1 C=2=3]",
		"-H localhost:3,localhost a":       "[{4 [a] []   }] []",
		"--oversubscribe --mca a b -N 2 a": "[{2 [a] []   }] []",
		"-memory-alloc-kinds mpi a":        "[{8 [a] [GOMPI_MEMORY_ALLOC_KINDS=mpi]   }] []",
		"-genv I_MPI_PERHOST 3 a":          "[{3 [a] []   }] [I_MPI_PERHOST=3]",
		"-configfile " + file:              "[{2 [a] []   } {3 [b x] []   }] []",
	} {
		o, err := parseLine(line)
		if err == nil {
			_, err = o.settleCounts(8)
		}
		if got := fmt.Sprint(o.programs, o.env); err != nil || got != want {
			t.Errorf("%s:\n got %s, %v\nwant %s", line, got, err, want)
		}
	}
}

func TestBadCommandLines(t *testing.T) {
	for line, want := range map[string]string{
		"":                       "no program",
		"-n 2 a :":               "no program",
		"-n":                     "-n must be followed by N",
		"-n 0 a":                 `"0" is not a whole number from 1`,
		"-n 99999999999999999 a": "is not a whole number",
		"--bind-to cores a":      "not one of hwthread, core",
		"--report-binding a":     "did you mean --report-bindings?",
		"--tag-output=1 a":       "takes no value",
		"--timeout NaN a":        "not a number of seconds",
		"-x =1 a":                "variable's name",
		"--host a;b a":           "not a host's name",
		"--hostfile /dev/null a": "names no host",
		"--hostfile /missing a":  "no such file",
		"--xml a":                "not offered",
		"--output tags a":        "not one of tag,",
		"--output dir= a":        "the path is empty",
		"-outfile-pattern a%x a": "each % must be followed by",
		"--stdin some a":         "is not a rank",
		"--map-by ppr:2 a":       "ppr takes a count",
		"--map-by socket:PE=0 a": "not a whole number",
		"--bind-to user:0,,1 a":  "not a rank's CPUs",
		"--rank-by size a":       "not one of slot",
	} {
		if _, err := parseLine(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", line, err, want)
		}
	}
}

func TestOnlyFlagsWithoutEffectGetNotes(t *testing.T) {
	for line, idle := range map[string]string{
		"--allow-run-as-root --map-by :OVERSUBSCRIBE -launcher fork --mca btl self,tcp a": "--mca btl=self,tcp",
		"--map-by dist:PE=2 a":            "--map-by dist",
		"--display map,topo a":            "--display topo",
		"-genv I_MPI_PIN_ORDER scatter a": "I_MPI_PIN_ORDER order=scatter",
		"-genv HYDRA_BINDING gpu a":       "HYDRA_BINDING gpu",
	} {
		o, err := parseLine(line)
		if err != nil || len(o.notes) != 1 || !strings.HasPrefix(o.notes[0], idle+" has no effect") {
			t.Errorf("the notes of %s are %q, %v", line, o.notes, err)
		}
	}
}

func TestEveryFlagIsInTheManualOnce(t *testing.T) {
	manual, err := os.ReadFile("../docs/launcher.md")
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for _, f := range allFlags() {
		for name := range strings.FieldsSeq(f.names) {
			if seen[strings.TrimLeft(name, "-")] {
				t.Errorf("%s is declared twice", name)
			}
			seen[strings.TrimLeft(name, "-")] = true
			if f.help != "" && !strings.Contains(string(manual), "`"+name) {
				t.Errorf("%s is not in the manual", name)
			}
		}
	}
}

func TestHostFiles(t *testing.T) {
	file := writeFile(t, filepath.Join(t.TempDir(), "hosts"),
		"\ufeffa slots=2 max_slots=4 # first\r\n\r\nb:3\r\nc\nc\n  # none\nd.example")
	o, err := parseLine("--hostfile " + file + " p")
	if want := []host{{"a", 2}, {"b", 3}, {"c", 2}, {"d.example", 0}}; err != nil || !slices.Equal(o.hosts, want) {
		t.Errorf("the hosts are %v, %v; want %v", o, err, want)
	}
}

func TestHostFileLines(t *testing.T) {
	for text, want := range map[string]string{
		"a slot=3":                "[{a 3}]",
		"a 3":                     "[{a 3}]",
		"a : 3":                   "[{a 3}]",
		"a\tSLOTS = 3\rb: 2\r":    "[{a 3} {b 2}]",
		"a max_slots=3":           "[{a 3}]",
		"a:3 ifhn=b":              "[{a 3}]",
		"::1 slots=3":             "[{::1 3}]",
		"a\n\nb slost=3":          `line 3: "slost=3" is not a count of slots`,
		"a 3 all.q@a UNDEFINED":   "[{a 3}]",
		"a b":                     `line 1: "b" is not a count of slots`,
		"a:2 slots=3":             "line 1: a has two counts of slots",
		"a slots=":                `line 1: "" is not a whole number`,
		"a,3":                     `line 1: "a,3" is not a host's name`,
		"\xff\xfea\x00:\x003\x00": "save it as UTF-8",
	} {
		o, err := parseLine("-f " + writeFile(t, filepath.Join(t.TempDir(), "hosts"), text) + " p")
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(o.hosts)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func TestHandOver(t *testing.T) {
	both, neither := t.TempDir(), t.TempDir()
	writeFile(t, filepath.Join(both, "srun"), "")
	writeFile(t, filepath.Join(both, "mpiexec.hydra"), "")
	const slurm = "SLURM_JOB_ID=1 SLURM_JOB_NUM_NODES=2"
	for _, c := range []struct{ path, env, line, want string }{
		{both, "", "-H localhost,127.0.0.1,::1,me,ME.example p", "here"},
		{both, slurm, "-H localhost p", "here"},
		{both, slurm + " PMI_FD=3", "p", "here"},
		{both, "", "-H me:2,you -n 3 -env A 1 p x : q", "mpiexec.hydra -hosts me:2,you -n 3 /t/bin/gompi-exec A=1 p x : /t/bin/gompi-exec q"},
		{both, slurm, "-n 4 -l p", "srun --mpi=pmi2 --kill-on-bad-exit --overcommit --ntasks=4 --input=0 --label /t/bin/gompi-exec p"},
		{both, slurm, "p : q", "mpiexec.hydra /t/bin/gompi-exec p : /t/bin/gompi-exec q"},
		{both, slurm, "-prepend-pattern %r: -outfile all p", "mpiexec.hydra -outfile-pattern all -prepend-pattern %r: /t/bin/gompi-exec p"},
		{both, "", "-H a,b -s 0,1 p", "across hosts, --stdin takes one rank, all or none"},
		{neither, "", "-H you p", "a job on several hosts needs Hydra"},
	} {
		o, err := parseLine(c.line)
		if err != nil {
			t.Fatal(err)
		}
		got := "here"
		if env := environ(strings.Fields(c.env)).with("PATH=" + c.path); o.spansHosts(env, "me.example") {
			if other, err := o.otherLauncher("/t", env); err != nil {
				got, _, _ = strings.Cut(err.Error(), " (")
			} else {
				got = strings.Join(other.Args, " ")
			}
		}
		if got != c.want {
			t.Errorf("%s mpiexec %s:\n got %s\nwant %s", c.env, c.line, got, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("-n 2 -env A 1 --map-by ppr:2:node:pe=1 -H a:2,b --timeout=3 a : --bind-to core --cpu-list 0-1 b")
	f.Fuzz(func(t *testing.T, line string) {
		for word := range strings.FieldsSeq(line) {
			name, _, _ := strings.Cut(word, "=")
			if f, _ := findFlag(name); f.values == "FILE" || strings.Contains(strings.ToLower(word), "file=") {
				return // it would open whatever comes next
			}
		}
		o, err := parseLine(line)
		if err != nil || o.help || o.version || o.describe != "" {
			return
		}
		if size, err := o.settleCounts(2); err == nil && (size < 1 || size > maxRanks || len(o.programs[0].Args) == 0) {
			t.Errorf("%q gives %d ranks of %v", line, size, o.programs)
		}
	})
}
