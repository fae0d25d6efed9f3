package topology

import (
	"strconv"
	"strings"

	"gompi/internal/descriptor"
)

// Files returns the text of a file under /sys or /proc, trimmed, or "" if it cannot be read. Tests
// describe other machines with one; see package topologytest.
type Files func(path string) string

// System is the Files of this machine.
func System(path string) string { return strings.TrimSpace(descriptor.ReadFile(path)) }

func cpuDir(cpu int) string   { return "/sys/devices/system/cpu/cpu" + strconv.Itoa(cpu) }
func nodeDir(node int) string { return "/sys/devices/system/node/node" + strconv.Itoa(node) }

// set reads a list such as "0-3,8". It is empty if the file is missing or holds something else.
func (f Files) set(path string) Set {
	s, _ := ParseSet(f(path))
	return s
}

// number reads a whole number, or 0.
func (f Files) number(path string) int {
	n, _ := strconv.Atoi(f(path))
	return n
}
