package launch

import (
	"bytes"
	"debug/elf"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// An executable is what an ELF file asks of the dynamic loader. A script has only its path.
type executable struct {
	path, loader   string
	needed         []string
	rpath, runpath []string // the first comes before LD_LIBRARY_PATH, and the second after
}

func readExecutable(path string) executable {
	e := executable{path: path}
	file, err := elf.Open(path)
	if err != nil {
		return e
	}
	defer file.Close() //nolint:errcheck // nothing was written
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_INTERP {
			name, _ := io.ReadAll(io.LimitReader(segment.Open(), unix.PathMax))
			e.loader = unix.ByteSliceToString(name)
		}
	}
	e.needed, _ = file.DynString(elf.DT_NEEDED)
	e.rpath, _ = file.DynString(elf.DT_RPATH)
	e.runpath, _ = file.DynString(elf.DT_RUNPATH)
	return e
}

// need returns the first library that the program needs and whose name has one of the prefixes, or "".
func (e executable) need(prefixes ...string) string {
	for _, name := range e.needed {
		if hasAnyPrefix(filepath.Base(name), prefixes) {
			return filepath.Base(name)
		}
	}
	return ""
}

func hasAnyPrefix(name string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// privileged reports whether running the program changes the user, the group or the capabilities, in
// which case the dynamic loader ignores its variables.
func (e executable) privileged() bool {
	var file unix.Stat_t
	var mount unix.Statfs_t
	barred, _ := unix.PrctlRetInt(unix.PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0)
	if barred == 1 || unix.Stat(e.path, &file) != nil || unix.Statfs(e.path, &mount) != nil || mount.Flags&unix.ST_NOSUID != 0 {
		return false
	}
	_, err := unix.Getxattr(e.path, "security.capability", nil)
	return err == nil && os.Getuid() != 0 ||
		file.Mode&unix.S_ISUID != 0 && int(file.Uid) != os.Getuid() || file.Mode&unix.S_ISGID != 0 && int(file.Gid) != os.Getgid()
}

// listLibraries returns what ldd would print, a line for each library, without running the program.
func (e executable) listLibraries(dir string, env environ) string {
	program, err := filepath.EvalSymlinks(e.path) // as the kernel would, for $ORIGIN
	if err != nil || !strings.HasPrefix(filepath.Base(e.loader), "ld-linux") {
		return ""
	}
	loader := exec.Command(e.loader, program)
	loader.Dir, loader.Env = dir, env.with("LD_TRACE_LOADED_OBJECTS=1")
	list, _ := loader.CombinedOutput() // it lists what it can
	return string(list)
}

// sectionHas reports whether a section of an ELF file holds some text near enough to its start.
func sectionHas(path, name, text string) bool {
	file, err := elf.Open(path)
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // nothing was written
	section := file.Section(name)
	if section == nil {
		return false
	}
	const step, most = 1 << 16, 1 << 26
	window := make([]byte, min(section.Size, step+uint64(len(text))))
	for offset := int64(0); offset < int64(min(section.Size, most)) && section.ReaderAt != nil; offset += step {
		if n, _ := section.ReadAt(window, offset); bytes.Contains(window[:n], []byte(text)) {
			return true
		}
	}
	return false
}
