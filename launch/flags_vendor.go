package launch

import (
	"errors"
	"strings"
)

// vendorFlags are the flags of Open MPI, MPICH and Intel MPI that job scripts commonly hold, and
// that are not just other names for ours. One that asks for what gompi does anyway is accepted in
// silence; one that only tunes the other library gets a note; one that would change the job's
// results is refused.
func vendorFlags() []flag {
	accept := func(*parser, string) error { return nil }
	answer := func(err error) func(*parser, string) error { return func(*parser, string) error { return err } }
	network := answer(noEffect("it chooses a part of another MPI library"))
	noReport := noEffect("gompi has no such report")
	return []flag{
		{names: "--allow-run-as-root --oversubscribe -envall -genvall --enable-auto-cleanup --noprefix --disable-x -enable-x " +
			"-disable-hostname-propagation -enable-hostname-propagation --hetero-nodes --disable-recovery " +
			"--report-state-on-timeout", apply: accept},
		{names: "-envlist -genvlist", values: "NAMES", apply: accept},
		{names: "--mca --gmca --omca --gomca --prtemca --pmixmca", values: "KEY VALUE", apply: func(p *parser, v string) error {
			key, value, _ := strings.Cut(v, "=")
			if set := placementParameters()[key]; set != nil {
				return tolerantly(p, set, value)
			}
			if strings.Contains(v, "oversubscribe") || strings.Contains(v, "yield_when_idle") {
				return nil
			}
			return network(p, v)
		}},
		{names: "-launcher -bootstrap", values: "NAME", apply: func(p *parser, v string) error {
			if v == "fork" {
				return nil
			}
			return noEffect("to choose how hosts are reached, set HYDRA_LAUNCHER")
		}},
		{names: "-iface -rmk -launcher-exec -bootstrap-exec -demux --prefix --tune -am -amca -arch -soft -topolib -localhost " +
			"-nameserver --launch-agent --tmpdir", values: "VALUE", apply: network},
		{names: "-membind", values: "POLICY", apply: answer(noEffect("run the program under numactl"))},
		{names: "--nooversubscribe", apply: answer(noEffect("ranks may always outnumber cores"))},
		{names: "-envnone -genvnone", apply: answer(noEffect("ranks inherit all variables; start mpiexec with env -i"))},
		{names: "--stream-buffering", values: "MODE", apply: answer(noEffect("output is line-buffered; run the program under stdbuf"))},
		{names: "-ordered-output", apply: answer(noEffect("lines are kept whole in any case; --tag-output keeps the longest so"))},
		{names: "-v -verbose -print-all-exitcodes --display-allocation --display-topo --show-progress --get-stack-traces " +
			"-silent-abort", apply: answer(noReport)},
		{names: "--display", values: "LIST", apply: func(p *parser, v string) error {
			for word := range strings.SplitSeq(v, ",") {
				if among(word, "map map-devel bind binding bindings") {
					p.reportBindings = true
				} else {
					p.note("--display "+word, noReport)
				}
			}
			return nil
		}},
		{names: "--runtime-options --rtos", values: "LIST", apply: func(p *parser, v string) error {
			for word := range strings.SplitSeq(v, ",") {
				if among(word, "donotlaunch") {
					p.reportBindings, p.onlyReport = true, true
				} else {
					p.note("--runtime-options "+word, "it is not offered")
				}
			}
			return nil
		}},
		{names: "--nolocal -skip-launch-node", apply: answer(errors.New("not offered; leave this host out of --host or --hostfile"))},
		{names: "--xml --xml-file --xterm", apply: answer(errors.New("not offered; use --output tag or --output-filename"))},
	}
}
