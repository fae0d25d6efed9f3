package placement

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gompi/shmem/topology"
)

// most bounds every count in a policy, and the length of a list.
const most = 1 << 20

// Ignored holds the words of a policy that have no effect. The rest of the policy was taken.
type Ignored []string

func (i Ignored) Error() string { return strings.Join(i, " and ") + " is not offered" }

func (i Ignored) orNil() error {
	if i == nil {
		return nil
	}
	return i
}

func parseCount(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || n > most {
		return 0, fmt.Errorf("%q is not a whole number from 1 to %d", text, most)
	}
	return n, nil
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// words splits a policy at its colons, and at the commas that are not inside a list of numbers.
func words(policy string) (list []string) {
	for part := range strings.SplitSeq(strings.ToLower(policy), ":") {
		start := 0
		for i := 0; i <= len(part); i++ {
			if i == len(part) || part[i] == ',' && (i+1 == len(part) || !isDigit(part[i+1])) {
				list, start = append(list, part[start:i]), i+1
			}
		}
	}
	return slices.DeleteFunc(list, func(word string) bool { return word == "" })
}

// findLevel takes a level's name or, as Open MPI does, the start of one.
func findLevel(word string) (found Level) {
	if level, ok := levels[word]; ok {
		return level
	}
	for name, level := range levels {
		if strings.HasPrefix(name, word) {
			if found != unset && found != level {
				return unset
			}
			found = level
		}
	}
	return found
}

// SetMap reads the value of --map-by: Open MPI's socket:PE=2 or ppr:2:numa, or Hydra's core:2.
func (p *Policy) SetMap(policy string) (err error) {
	var ignored Ignored
	list := words(policy)
	if len(list) > 0 && list[0] == "ppr" {
		if len(list) < 3 || findLevel(list[2]) == unset {
			return errors.New("ppr takes a count and one of " + levelNames + " and node, as in ppr:2:socket")
		}
		p.Map, p.MapSpan = findLevel(list[2]), 0
		p.PerPart, err = parseCount(list[1])
		list = list[3:]
	}
	for i := 0; i < len(list) && err == nil; i++ {
		switch word, value, _ := strings.Cut(list[i], "="); {
		case word == "pe":
			p.Width, err = parseCount(value)
		case word == "pe-list":
			err = p.setCoreList(value, slices.Contains(list, "ordered"))
		case word == "span":
			p.Grouped = false
		case word == "hwtcpus" || word == "corecpus":
			p.Threads = word == "hwtcpus"
		case word == "oversubscribe" || word == "ordered" || word == "noinherit":
		case i == 0 && p.PerPart == 0 && findLevel(word) != unset:
			p.Map, p.Grouped, p.Cyclic = findLevel(word), strings.HasPrefix("package", word), word == "node"
		case i == 1 && p.Map != unset && isDigit(list[i][0]):
			p.MapSpan, err = parseCount(list[i])
		default:
			ignored = append(ignored, list[i])
		}
	}
	return cmp.Or(err, ignored.orNil())
}

// setCoreList binds every rank to some cores, or else each rank to one of them.
func (p *Policy) setCoreList(text string, oneEach bool) (err error) {
	p.List = List{Entries: []string{text}, Logical: true, Repeats: true}
	if oneEach {
		p.List.Entries, err = oneByOne(text)
		return err
	}
	return CheckSlot(text)
}

// oneByOne spells out a list such as 4,0-2 in its own order.
func oneByOne(text string) (entries []string, err error) {
	for item := range strings.SplitSeq(text, ",") {
		set, _ := topology.ParseSet(item)
		if set == nil || len(entries) > most {
			return nil, fmt.Errorf("%.60q is not a list such as 0-3,8", text)
		}
		for _, n := range set {
			entries = append(entries, strconv.Itoa(n))
		}
	}
	return entries, nil
}

// SetBinding reads the value of --bind-to: Open MPI's core:overload-allowed, or Hydra's core:2 or user:0+1,2.
func (p *Policy) SetBinding(policy string) (err error) {
	if list, ok := strings.CutPrefix(strings.ToLower(policy), "user:"); ok {
		return p.setUserList(list)
	}
	list := append(words(policy), "")
	p.Bind, p.BindSpan, p.Unbound = findLevel(list[0]), 0, list[0] == "none"
	switch {
	case list[0] == "rr" || list[0] == "cpu-list" && slices.Contains(list, "ordered"):
		p.List = List{EachCPU: true}
	case list[0] == "cpu-list":
		p.Unbound = true
	case p.Bind == unset && !p.Unbound:
		return fmt.Errorf("%q is not one of %s, none, rr and user:LIST", policy, levelNames)
	}
	var ignored Ignored
	for _, word := range list[1 : len(list)-1] {
		if isDigit(word[0]) && p.Bind != unset {
			p.BindSpan, err = parseCount(word)
		} else if !strings.HasPrefix("overload-allowed", word) && word != "if-supported" && word != "ordered" {
			ignored = append(ignored, word)
		}
	}
	return cmp.Or(err, ignored.orNil())
}

// setUserList reads Hydra's list, in which 0+2,4-5x2 gives one rank CPUs 0 and 2, and two ranks 4 and 5.
func (p *Policy) setUserList(text string) error {
	p.List = List{}
	for item := range strings.SplitSeq(text, ",") {
		cpus, times, repeated := strings.Cut(item, "x")
		if !repeated {
			times = "1"
		}
		cpus = strings.ReplaceAll(cpus, "+", ",")
		set, _ := topology.ParseSet(cpus)
		count, err := parseCount(times)
		if set == nil || err != nil || len(p.List.Entries)+count > most {
			return fmt.Errorf("%q is not a rank's CPUs, as in user:0+1,2-3", item)
		}
		p.List.Entries = append(p.List.Entries, slices.Repeat([]string{cpus}, count)...)
	}
	return nil
}

// SetRanking reads the value of --rank-by: Open MPI 4's socket or socket:fill, or Open MPI 5's fill or span.
func (p *Policy) SetRanking(policy string) error {
	list := append(words(policy), "")
	switch p.Ranking, p.RankLevel = inTurn, findLevel(list[0]); {
	case p.RankLevel == host:
		p.Ranking, p.Cyclic = asMapped, list[0] == "node"
	case slices.Contains(list, "fill"):
		p.Ranking = fill
	case p.RankLevel == unset && list[0] != "span":
		return fmt.Errorf("%q is not one of slot, node, fill, span, %s", policy, levelNames)
	}
	return nil
}
