package main

import (
	"fmt"
	"slices"
	"strings"
)

// A mode is one way for gompi to carry out the same calls.
type mode string

const (
	direct   mode = "direct" // The default settings, and the only mode of other MPIs.
	cgo      mode = "cgo"    // Every call takes the ordinary door.
	checked  mode = "check"  // Under --check, which must find nothing. Only on request.
	hosts    mode = "hosts"  // Some or all peers share no memory.
	stressed mode = "gc"     // Garbage is collected at every chance. Only on request.
)

const (
	checkSetting  = "GOMPI_CHECK=1"
	stressSetting = "GOMPI_GC_STRESS=3"
	checkSlowdown = 5 // Every call is slower, and waits for more of its peers.
)

var defaultModes = []mode{direct, cgo, hosts}

func chooseModes(list string, o *options) ([]mode, error) {
	switch {
	case list == "" && !o.gompi:
		return []mode{direct}, nil
	case list == "" && o.quick:
		return []mode{direct, hosts}, nil
	case list == "":
		return defaultModes, nil
	}
	var modes []mode
	for name := range strings.SplitSeq(list, ",") {
		if known := append(slices.Clone(defaultModes), checked, stressed); !slices.Contains(known, mode(name)) {
			return nil, fmt.Errorf("unknown mode %q: choose from %v", name, known)
		}
		modes = append(modes, mode(name))
	}
	return modes, nil
}

func (m mode) env(ranks int) []string {
	switch {
	case m == checked:
		return []string{checkSetting}
	case m == stressed:
		return []string{stressSetting}
	case m == cgo:
		return []string{"GOMPI_DIRECT=0"}
	case m == hosts && ranks > 3:
		return []string{"GOMPI_HOSTS=3"}
	case m == hosts && ranks > 1:
		return []string{"GOMPI_HOSTS=2"}
	}
	return nil
}
