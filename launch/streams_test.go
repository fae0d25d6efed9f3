package launch

import "testing"

func TestStreams(t *testing.T) {
	const speak = ` sh -c 'echo o$PMI_RANK; echo e$PMI_RANK >&2'`
	const files = "; grep -r . | sort"
	play(t, map[string]scenario{
		"files": {"echo old >o.0; mpiexec -n 2 -outfile-pattern o.%r -errfile-pattern e/%g%%" + speak + files, 0,
			"e/0%:e0\ne/0%:e1\no.0:o0\no.1:o1"},
		"one file for both": {"mpiexec -n 2 -l -outfile all -errfile all" + speak + files, 0,
			`all:\[0] e0\nall:\[0] o0\nall:\[1] e1\nall:\[1] o1`},
		"directory": {"mpiexec -n 1 --output-filename d%r" + speak + " 2>&1 | sort" + files, 0,
			"e0\no0\nd%r/1/rank.0/stderr:e0\nd%r/1/rank.0/stdout:o0"},
		"no copy":      {"mpiexec -n 10 --output-filename d:nojobid,nocopy" + speak + "; cat d/rank.09/stdout", 0, "o9"},
		"Open MPI 5's": {"mpiexec -n 1 --output tag,dir=d:nocopy" + speak + files, 0, `d/\S+/rank.0/stderr:\[1,0]<stderr>: e0\nd/\S+/rank.0/stdout:\[1,0]<stdout>: o0`},
		"file":         {"mpiexec -n 1 --output file=f:nocopy,merge" + speak + files, 0, `f\.\S+\.0\.out:e0\nf\.\S+\.0\.out:o0`},
		"bad path":     {"mpiexec -n 2 -outfile-pattern /dev/null/%r echo ran", 1, "mpiexec: cannot write the output of rank 0: .*"},
		"full disk":    {"mpiexec -n 1 -l -outfile-pattern /dev/full echo ran", 1, "mpiexec: output was lost: .*"},
		"merged":       {"mpiexec -n 1 --merge-stderr-to-stdout" + speak + " 2>/dev/null", 0, "o0\ne0"},
		"pattern":      {"mpiexec -n 2 -prepend-pattern '%g/%r%% '" + speak + " 2>/dev/null | sort", 0, "0/0% o0\n0/1% o1"},
		"detailed":     {"mpiexec -n 1 --output TAG-D,timestamp echo o", 0, `\[\w+ \w+ +\d+ [\d:]+ \d+]\[1,0]\[\S+:[1-9]\d*]<stdout>: o`},
		"one writer":   {"mpiexec -n 3 -output-from 1" + speak, 0, "o1\ne1"},
		"all lines":    {"mpiexec -n 3 -l seq 100000 | wc -l", 0, "300000"},
		// Rank 1 reads nothing until rank 0 has read everything, and rank 2 never does.
		"input for all": {`mkfifo turn; head -c 3000000 /dev/zero | mpiexec --stdin all sh -c 'wc -c; echo >turn' : sh -c 'read a <turn; wc -c' : true`,
			0, "3000000\n3000000"},
		"input for some": {`echo x | mpiexec -n 3 -s 0,2 sh -c 'echo $PMI_RANK $(cat)' | sort`, 0, "0 x\n1\n2 x"},
		"endless input":  {`yes | mpiexec -n 2 --stdin all head -1`, 0, "y\ny"},
	})
}
