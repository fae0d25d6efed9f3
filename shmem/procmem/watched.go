package procmem

import (
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"gompi/internal/descriptor"
)

// MayBeWatched reports whether a device, the kernel or a tool may know pages of the process by more
// than their addresses. The kernel's count of pinned pages misses those of GPUs, and those of io_uring
// in a privileged process, so whoever could pin is suspect.
func (maps Maps) MayBeWatched() bool {
	status := descriptor.ReadFile(self + "status")
	for _, key := range [...]string{"\nVmLck:", "\nVmPin:"} {
		if _, value, _ := strings.Cut(status, key); !strings.HasPrefix(strings.TrimSpace(value), "0 ") {
			return true
		}
	}
	return slices.ContainsFunc(maps, isOfWatcher) || slices.ContainsFunc(descriptor.ReadDir(self+"fd"), leadsToWatcher)
}

func isOfWatcher(m Mapping) bool {
	if device, ok := strings.CutPrefix(m.Name, "/dev/"); ok {
		return !strings.HasPrefix(device, "shm/") && !strings.HasPrefix(device, "zero") && !strings.HasPrefix(device, "hugepages/")
	}
	return m.Name == "anon_inode:[io_uring]" || strings.HasPrefix(m.Name, "/[aio]") || strings.Contains(m.Name, "/vgpreload_")
}

func leadsToWatcher(number string) bool {
	var target [32]byte
	n, _ := unix.Readlink(self+"fd/"+number, target[:])
	name := string(target[:max(n, 0)])
	return name == "anon_inode:[io_uring]" || name == "anon_inode:[userfaultfd]"
}
