package launch

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"gompi/launch/placement"
	"gompi/shmem/topology"
)

// placementFlags say which CPUs the ranks get.
func placementFlags() []flag {
	// The older flags of Open MPI each stand for a policy, of which their value is a part.
	standsFor := func(apply func(*parser, string) error, policy string) func(*parser, string) error {
		return func(p *parser, v string) error { return apply(p, strings.Replace(policy, "%", v, 1)) }
	}
	mapBy, bindTo := (*parser).mapBy, (*parser).bindTo
	return []flag{
		{"--bind-to", "PART[:N]", "give each rank N hwthread, core, l3cache, numa or socket; or none (default: an even share)", bindTo},
		{"--map-by", "POLICY", "deal the ranks out to such parts, as in socket:PE=4 or ppr:2:numa", mapBy},
		{"--rank-by", "POLICY", "number the ranks by fill, span, slot or such a part", (*parser).rankBy},
		{"--rankfile -rf", "FILE", "place each rank by a line such as: rank 0=host slot=0:0-3", (*parser).readRankFile},
		{"--cpus-per-rank --cpus-per-proc", "N", "give each rank N cores",
			func(p *parser, v string) error { return parseCount(v, &p.placement.Width) }},
		{"--cpu-list --cpu-set", "LIST", "use only these CPUs, as in 0-3,8",
			func(p *parser, v string) (err error) { p.placement.CPUs, err = topology.ParseSet(v); return err }},
		{"--use-hwthread-cpus", "", "count hardware threads as cores",
			func(p *parser, _ string) error { p.placement.Threads = true; return nil }},
		{"--report-bindings --display-map --display-devel-map -print-rank-map", "", "print each rank's CPUs",
			func(p *parser, _ string) error { p.reportBindings = true; return nil }},
		{"--do-not-launch", "", "print each rank's CPUs, and start nothing",
			func(p *parser, _ string) error { p.reportBindings, p.onlyReport = true, true; return nil }},

		{names: "--bind-to-core", apply: standsFor(bindTo, "core")},
		{names: "--bind-to-socket", apply: standsFor(bindTo, "socket")},
		{names: "--bind-to-none", apply: standsFor(bindTo, "none")},
		{names: "-bycore", apply: standsFor(mapBy, "core")},
		{names: "-byslot", apply: standsFor(mapBy, "slot")},
		{names: "-bysocket", apply: standsFor(mapBy, "socket")},
		{names: "-bynode -rr", apply: standsFor(mapBy, "node")},
		{names: "--pernode", apply: func(p *parser, _ string) error { p.perHost = 1; return nil }},
		{names: "--npersocket", values: "N", apply: standsFor(mapBy, "ppr:%:socket")},
		{names: "--ppr", values: "N:PART", apply: standsFor(mapBy, "ppr:%")},
		{names: "-binding", values: "POLICY", apply: (*parser).binding},
	}
}

func (p *parser) bindTo(policy string) error { return p.placement.SetBinding(policy) }
func (p *parser) rankBy(policy string) error { return p.placement.SetRanking(policy) }

func (p *parser) mapBy(policy string) error {
	words := strings.Split(policy, ":")
	if !strings.EqualFold(words[0], "rankfile") {
		return p.placement.SetMap(policy)
	}
	for i, word := range words {
		if key, path, _ := strings.Cut(word, "="); strings.EqualFold(key, "file") {
			return cmp.Or(p.readRankFile(path), p.placement.SetMap(strings.Join(slices.Delete(words, i, i+1)[1:], ":")))
		}
	}
	return errors.New("rankfile needs its file, as in rankfile:file=ranks.txt")
}

// binding reads -binding, which is -bind-to for Hydra, and a list such as pin=1;domain=socket for Intel MPI.
func (p *parser) binding(policy string) error {
	if !strings.Contains(policy, "=") {
		return tolerantly(p, (*parser).bindTo, policy)
	}
	for setting := range strings.FieldsFuncSeq(policy, func(c rune) bool { return c == ';' }) {
		name, value, _ := strings.Cut(setting, "=")
		_ = p.noting("-binding", setting, tolerantly(p, intel(name), value))
	}
	return nil
}

func intel(name string) func(*parser, string) error {
	return func(p *parser, value string) error {
		threads := firstNumber(p.variable("OMP_NUM_THREADS"))
		return p.placement.SetIntel(name, value, threads)
	}
}

// tolerantly applies a policy that was written for another launcher's settings. If it is not one of
// ours, the job runs without it.
func tolerantly(p *parser, set func(*parser, string) error, policy string) error {
	before := p.placement
	err := set(p, policy)
	if _, partly := errors.AsType[placement.Ignored](err); err == nil || partly {
		return err
	}
	p.placement = before
	return noEffect(err.Error())
}

// placementParameters are the keys of Open MPI's --mca that stand for flags.
func placementParameters() map[string]func(*parser, string) error {
	return map[string]func(*parser, string) error{
		"rmaps_base_mapping_policy": (*parser).mapBy, "rmaps_default_mapping_policy": (*parser).mapBy,
		"rmaps_base_ranking_policy": (*parser).rankBy, "rmaps_default_ranking_policy": (*parser).rankBy,
		"hwloc_base_binding_policy": (*parser).bindTo, "hwloc_default_binding_policy": (*parser).bindTo,
	}
}

// readPlacementVariables takes the placement from other launchers' variables, if no flag has given one.
func (p *parser) readPlacementVariables() {
	variables := map[string]func(*parser, string) error{
		"HYDRA_BINDING": (*parser).bindTo, "HYDRA_MAPPING": (*parser).mapBy,
		"I_MPI_PIN": intel("pin"), "I_MPI_PIN_DOMAIN": intel("domain"), "I_MPI_PIN_PROCESSOR_LIST": intel("map"),
		"I_MPI_PIN_ORDER": intel("order"), "I_MPI_PIN_CELL": intel("cell"), "I_MPI_PIN_PROCESSOR_EXCLUDE_LIST": intel("exclude"),
	}
	for key, set := range placementParameters() {
		variables["OMPI_MCA_"+key], variables["PRTE_MCA_"+key] = set, set
	}
	if count := p.variable("I_MPI_PERHOST"); count != "" && p.perHost == 0 && parseCount(count, &p.perHost) != nil {
		p.note("I_MPI_PERHOST "+count, "it is not a number of ranks")
	}
	flagged := p.placement.Given()
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		switch value := p.variable(name); {
		case value == "" || strings.Contains(name, "_MCA_") && strings.EqualFold(value, ":oversubscribe"):
		case flagged:
			p.note(name, "the flags decide the placement")
		default:
			_ = p.noting(name, value, tolerantly(p, variables[name], value))
		}
	}
}

// variable returns the value that the ranks will find.
func (p *parser) variable(name string) string {
	return cmp.Or(environ(nil).with(p.env...).get(name), p.getenv(name))
}
