package render

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"gompi/diag"
)

const (
	// siteDepth is the frames that tell sites apart: enough to see past a wrapper and the wrapper's wrapper.
	siteDepth = 3
	// mostNamed bounds the time spent in debug information. The stacks beyond it are summed by function.
	mostNamed = 300
)

// A Call is a function, the object that it works on, and the place from which it is called.
type Call struct {
	Function string `json:"function"`
	// Object is a communicator, window or file, or is empty.
	Object string `json:"object"`
	// Stack has the innermost frame first. It is empty for the sum of the function's minor sites.
	Stack []string `json:"stack"`
}

// A Site sums the calls that read alike.
type Site struct {
	Call
	Totals
}

// A siteKey identifies a site before it is named. The communicators that one split makes count as one.
type siteKey struct {
	function, object string
	madeAt, site     diag.Site
}

func keyOf(u *diag.Usage) siteKey { return siteKey{u.Function, u.Object.Name, u.Object.MadeAt, u.Site} }

// namedSites maps each site to its row, which it shares with the sites that read alike.
type namedSites map[siteKey]*Site

func nameSites(profiles []*diag.Profile, name diag.Namer) namedSites {
	sums := map[siteKey]Totals{}
	for _, u := range usages(profiles) {
		sum := sums[keyOf(u)]
		sum.add(totalsOf(u))
		sums[keyOf(u)] = sum
	}
	sites, byText := namedSites{}, map[string]*Site{}
	for i, key := range slices.SortedFunc(maps.Keys(sums), func(a, b siteKey) int { return cmp.Compare(sums[b].Time, sums[a].Time) }) {
		call := Call{Function: key.function, Stack: []string{}}
		if i < mostNamed {
			call.Object, call.Stack = key.object, innermost(key.site, siteDepth, name)
			for _, frame := range innermost(key.madeAt, 1, name) {
				call.Object += " made in " + frame
			}
		}
		text := strings.Join(call.lines(), "\n")
		if byText[text] == nil {
			byText[text] = &Site{Call: call}
		}
		sites[key] = byText[text]
		sites[key].add(sums[key])
	}
	return sites
}

// innermost names a site's first frames. It looks up as few as it can, though a frame may have several
// names, or none if it is not the program's.
func innermost(site diag.Site, depth int, name diag.Namer) []string {
	names, frames := []string{}, site.Frames()
	for n := 1; n <= len(frames) && len(names) < depth; n++ {
		names = append(names[:0], name(diag.SiteOf(frames[:n]))...)
	}
	return names[:min(len(names), depth)]
}

func (sites namedSites) list() []Site {
	list, seen := []Site{}, map[*Site]bool{}
	for _, site := range sites {
		if !seen[site] {
			list, seen[site] = append(list, *site), true
		}
	}
	slices.SortFunc(list, func(a, b Site) int { return cmp.Compare(b.Time, a.Time) })
	return list
}

// lines puts the call into words, as other reports do.
func (c Call) lines() []string {
	text := c.Function
	if c.Object != "" {
		text += " on " + c.Object
	}
	return diag.WithStack(text, c.Stack)
}
