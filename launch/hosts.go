package launch

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gompi/internal/hostname"
)

type host struct {
	name  string
	slots int // 0 if not given
}

func (p *parser) addHostList(list string) error {
	for entry := range strings.SplitSeq(list, ",") {
		if err := p.addHost(entry); err != nil {
			return err
		}
	}
	return nil
}

func (p *parser) addHostFile(path string) error {
	named := false
	err := readLines(path, func(line string) error {
		named = true
		return p.addHost(line)
	})
	if err == nil && !named {
		return errors.New(path + " names no host")
	}
	return err
}

// addHost reads Hydra's "name:4", Open MPI's "name slots=4" and the "name 4" of Grid Engine and LSF.
func (p *parser) addHost(entry string) error {
	words := joinedFields(entry, ":=")
	if len(words) == 0 {
		return errors.New("a host's name is empty")
	}
	h := host{name: words[0]}
	var counts []string
	if name, count, ok := strings.Cut(h.name, ":"); ok && !strings.Contains(count, ":") {
		h.name, counts = name, append(counts, count)
	}
	if err := checkHostName(h.name); err != nil {
		return err
	}
	most := ""
	if len(words) > 2 && strings.Contains(words[2], "@") {
		words = words[:2] // Grid Engine goes on with a queue and its processors
	}
	for _, word := range words[1:] {
		switch key, value, isPair := strings.Cut(word, "="); {
		case !isPair && strings.Trim(word, "0123456789") == "":
			counts = append(counts, word)
		case isPair && among(key, "slots slot cpu count np ncpus"):
			counts = append(counts, value)
		case isPair && among(key, "max_slots max-slots slots_max slots-max max_count max-count max_cpu max-cpu"):
			most = value
		case isPair && among(key, "user username user_name port ifhn binding sockets cores boards"):
			p.note(key+"= in a host file", "only names and slots are read")
		default:
			return fmt.Errorf("%q is not a count of slots; write one host on a line, as in %s slots=4", word, h.name)
		}
	}
	if len(counts) == 0 && most != "" {
		counts = append(counts, most)
	}
	if len(counts) > 1 {
		return fmt.Errorf("%s has two counts of slots, %s and %s", h.name, counts[0], counts[1])
	}
	if len(counts) == 1 {
		if err := parseCount(counts[0], &h.slots); err != nil {
			return err
		}
	}
	p.hosts = withHost(p.hosts, h)
	return nil
}

// noteOtherHosts tells of a host file that other launchers would read unasked.
func (p *parser) noteOtherHosts() {
	if len(p.hosts) > 0 || p.getenv("PMI_FD") != "" {
		return
	}
	for _, name := range []string{"HYDRA_HOST_FILE", "I_MPI_HYDRA_HOST_FILE", "PBS_NODEFILE", "LSB_DJOB_HOSTFILE", "PE_HOSTFILE"} {
		var other parser
		if path := p.getenv(name); path != "" && other.addHostFile(path) == nil && other.spansHosts(nil, hostname.Here()) {
			p.note(name, noEffect(`to run on the hosts that it names, add --hostfile "$`+name+`"`))
			return
		}
	}
}

// withHost appends a host. One that is named twice in a row has the slots of both, as in the files
// that batch systems write.
func withHost(hosts []host, h host) []host {
	if n := len(hosts); n > 0 && hosts[n-1].name == h.name {
		hosts[n-1].slots = max(hosts[n-1].slots, 1) + max(h.slots, 1)
		return hosts
	}
	return append(hosts, h)
}

// among reports whether a word is in a list, whatever its case.
func among(word, list string) bool {
	return slices.Contains(strings.Fields(list), strings.ToLower(word))
}

func checkHostName(name string) error {
	if name == "" || name[0] == '-' || strings.ContainsFunc(name, notInHostName) {
		return fmt.Errorf("%q is not a host's name", name)
	}
	return nil
}

// notInHostName keeps out whatever a remote shell could take for something else.
func notInHostName(c rune) bool {
	letterOrDigit := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
	return !letterOrDigit && !strings.ContainsRune("-._:@", c)
}

func slots(hosts []host) (sum int) {
	for _, h := range hosts {
		sum += max(h.slots, 1)
	}
	return sum
}
