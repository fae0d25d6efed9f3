package launch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gompi/internal/settings"
	"gompi/internal/tree"
)

// With LD_AUDIT, glibc sizes static thread-local storage before it has seen the program's libraries,
// and then cannot load one that needs much of it, such as jemalloc. This leaves room.
const spareTLS = "glibc.rtld.optional_static_tls=16384"

const standardLibrary = "libmpi_abi.so.1"

// vendorFolders hold the libraries that stand in for other MPIs', under those libraries' names.
var vendorFolders = []string{"mpich", "openmpi"}

// redirect makes the dynamic loader find gompi: for a program linked with no run-time path, and in
// place of another MPI library. LD_AUDIT catches every request (see redirect/redirect.c), so it is
// used unless it is needless or does harm.
func (c *command) redirect(t tree.Tree) {
	redirector := filepath.Join(t.Lib(), "libgompi_redirect.so")
	c.env = c.env.withFirst("LD_LIBRARY_PATH", t.Lib()).withoutItem("LD_AUDIT", redirector)
	c.executable = readExecutable(c.file)
	e := c.executable
	if e.need(standardLibrary) != "" && e.rpath == nil {
		return
	}
	s, _ := settings.Load(c.env.get)
	slow := auditIsSlow(e)
	// ThreadSanitizer has 768 KiB of thread-local storage, which is too much to set aside in every process.
	if !s.Redirect || !exists(redirector) || e.need("libtsan.") != "" || slow && e.rpath == nil && e.need(mpiLibraries...) != "" {
		c.redirectByPath(t)
		return
	}
	c.env = c.env.withFirst("LD_AUDIT", redirector).withFirst("GLIBC_TUNABLES", spareTLS)
	if slow && !c.env.has("LD_BIND_NOW") {
		c.env = c.env.with("LD_BIND_NOW=1")
	}
}

// auditIsSlow reports whether a program's glibc is older than 2.35. With any LD_AUDIT, those send every
// lazily bound call, not only the first, through the loader, even in a library that was linked with -z now.
func auditIsSlow(e executable) bool {
	loader := e.loader
	if loader == "" {
		loader = readExecutable("/bin/sh").loader
	}
	return !sectionHas(loader, ".dynstr", "GLIBC_2.35\x00") // the name of a version of symbols
}

// redirectByPath does without LD_AUDIT. LD_LIBRARY_PATH loses to DT_RPATH, so each library that the
// loader would still take from another MPI has its replacement preloaded.
func (c *command) redirectByPath(t tree.Tree) {
	for _, folder := range vendorFolders {
		c.env = c.env.withFirst("LD_LIBRARY_PATH", filepath.Join(t.Lib(), folder))
	}
	c.env = c.env.withFirst("LD_LIBRARY_PATH", t.Lib())
	var preloads []string
	for line := range strings.Lines(c.executable.listLibraries(c.Dir, c.env)) {
		name, path, _ := strings.Cut(strings.TrimSpace(line), " ")
		ours := replacement(t, filepath.Base(name))
		if ours == "" || strings.Contains(path, ours) {
			continue
		}
		// LD_PRELOAD cannot hold a path with a space, so it gets a name that only this folder has.
		if file, err := filepath.EvalSymlinks(ours); err == nil {
			c.env = c.env.withFirst("LD_LIBRARY_PATH", filepath.Dir(ours))
			preloads = append(preloads, filepath.Base(file))
		}
	}
	if preloads != nil { // the user's own come first, and AddressSanitizer insists on it
		first := []string{c.env.get("LD_PRELOAD"), c.executable.need("libasan.", "libtsan.")}
		c.env = c.env.with("LD_PRELOAD=" + strings.TrimSpace(strings.Join(slices.Concat(first, preloads), " ")))
	}
}

// replacement returns the path at which gompi has a library of some name, or "".
func replacement(t tree.Tree, name string) string {
	if name == standardLibrary {
		return filepath.Join(t.Lib(), name)
	}
	if stem, _, hasCompiler := strings.Cut(name, "_"); hasCompiler && strings.HasSuffix(name, ".so.12") {
		name = stem + ".so.12" // Cray's, such as libmpi_gnu_123.so.12
	}
	for _, folder := range vendorFolders {
		if path := filepath.Join(t.Lib(), folder, name); strings.HasPrefix(name, "libmpi") && exists(path) {
			return path
		}
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
