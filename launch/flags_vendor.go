package launch

import (
	"errors"
	"strings"
)

const fixedPlacement = noEffect("neighbouring ranks get neighbouring CPUs; see --bind-to")

// vendorFlags are the flags of Open MPI, MPICH and Intel MPI that job scripts commonly hold, and
// that are not just other names for ours. One that asks for what gompi does anyway is accepted in
// silence; one that only tunes the other library gets a note; one that would change the job's
// results is refused.
func vendorFlags() []flag {
	accept := func(*parser, string) error { return nil }
	answer := func(err error) func(*parser, string) error { return func(*parser, string) error { return err } }
	bindTo := func(part string) func(*parser, string) error {
		return func(p *parser, _ string) error { return p.binding.setPart(part) }
	}
	network := answer(noEffect("it chooses a part of another MPI library"))
	placement := answer(fixedPlacement)
	return []flag{
		{names: "--allow-run-as-root --oversubscribe --use-hwthread-cpus -envall -genvall -bycore -byslot " +
			"--enable-auto-cleanup --noprefix --disable-x -disable-hostname-propagation", apply: accept},
		{names: "-envlist -genvlist", values: "NAMES", apply: accept},
		{names: "--bind-to-core", apply: bindTo("core")},
		{names: "--bind-to-socket", apply: bindTo("socket")},
		{names: "--bind-to-none", apply: bindTo("none")},
		{names: "--map-by", values: "POLICY", apply: (*parser).mapBy},
		{names: "--pernode", apply: func(p *parser, _ string) error { p.perHost = 1; return nil }},
		{names: "--mca --gmca --omca --prtemca --pmixmca", values: "KEY VALUE", apply: func(p *parser, v string) error {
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
		{names: "-iface -rmk -launcher-exec -bootstrap-exec -demux --prefix --tune -am -arch -soft", values: "VALUE", apply: network},
		{names: "--rank-by -binding -membind --rankfile -rf --npersocket", values: "VALUE", apply: placement},
		{names: "-bynode -bysocket -rr --nooversubscribe", apply: placement},
		{names: "-envnone -genvnone", apply: answer(noEffect("ranks inherit all variables; start mpiexec with env -i"))},
		{names: "-v -verbose -print-all-exitcodes --display-allocation --timestamp-output -ordered-output",
			apply: answer(noEffect("gompi has no such report"))},
		{names: "--merge-stderr-to-stdout", apply: answer(errors.New("not offered; use the shell's 2>&1"))},
		{names: "--output-filename -outfile-pattern -errfile-pattern", values: "PATH",
			apply: answer(errors.New(`not offered; use --tag-output, or run sh -c 'program > out.$PMI_RANK'`))},
		{names: "--enable-recovery -disable-auto-cleanup --with-ft",
			apply: answer(errors.New("not offered; a rank that fails always ends the job"))},
	}
}

// mapBy honours the parts of Open MPI's policies that decide how many ranks and cores there are, as
// in ppr:4:node:PE=2. Each other part gets a note of its own.
func (p *parser) mapBy(policy string) error {
	words := strings.FieldsFunc(strings.ToLower(policy), func(c rune) bool { return c == ':' || c == ',' })
	if len(words) >= 3 && words[0] == "ppr" {
		if words[2] != "node" {
			return errors.New("ppr is offered only for a node; give the number of ranks with -n or -ppn")
		}
		if err := parseCount(words[1], &p.perHost); err != nil {
			return err
		}
		words = words[3:]
	}
	for _, word := range words {
		if cores, ok := strings.CutPrefix(word, "pe="); ok {
			if err := parseCount(cores, &p.binding.cores); err != nil {
				return err
			}
		} else if word != "oversubscribe" && word != "slot" && word != "core" {
			p.note("--map-by "+word, fixedPlacement)
		}
	}
	return nil
}
