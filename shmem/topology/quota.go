package topology

import (
	"iter"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Quota returns how many CPUs' worth of time the process's control group may use, which all the
// ranks in a container share. It is 0 if there is no limit.
func Quota(f Files) float64 {
	least := 0.0
	limit := func(quota, period string) {
		q, _ := strconv.Atoi(quota) // "max" and -1 mean no limit
		p, _ := strconv.Atoi(period)
		if cpus := float64(q) / float64(p); q > 0 && p > 0 && (least == 0 || cpus < least) {
			least = cpus
		}
	}
	for dir, version2 := range controlGroups(f, "cpu") {
		if version2 {
			quota, period, _ := strings.Cut(f(dir+"/cpu.max"), " ")
			limit(quota, period)
		} else if f.number(dir+"/cpu.cfs_quota_us") > 0 {
			limit(f(dir+"/cpu.cfs_quota_us"), f(dir+"/cpu.cfs_period_us"))
		}
	}
	return least
}

// Memory returns how many bytes the machine has, or the process's control group if that is less.
func Memory(f Files) int {
	_, total, _ := strings.Cut(f("/proc/meminfo"), "MemTotal:")
	total, _, _ = strings.Cut(strings.TrimSpace(total), " ")
	least, _ := strconv.Atoi(total)
	least <<= 10
	for dir, version2 := range controlGroups(f, "memory") {
		file := "/memory.limit_in_bytes"
		if version2 {
			file = "/memory.max"
		}
		if limit := f.number(dir + file); limit > 0 {
			least = min(least, limit)
		}
	}
	return least
}

// controlGroups yields the directories whose limits on a resource apply to the process, and for each
// whether it is of version 2.
func controlGroups(f Files, controller string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for line := range strings.Lines(f("/proc/self/cgroup")) {
			fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
			if len(fields) != 3 {
				continue
			}
			mount, version2 := "/sys/fs/cgroup", fields[1] == ""
			if !version2 {
				if !slices.Contains(strings.Split(fields[1], ","), controller) {
					continue
				}
				mount = path.Join(mount, controller)
			}
			// Every ancestor's limit applies. In a container the mount's root is the group itself.
			for group := path.Clean("/" + fields[2]); ; group = path.Dir(group) {
				if !yield(path.Join(mount, group), version2) {
					return
				}
				if group == "/" {
					break
				}
			}
		}
	}
}
