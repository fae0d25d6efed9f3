package binary

import (
	"debug/elf"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gompi/tests/harness"
)

var (
	// forPrograms matches the names that a vendor's headers and modules may make a program import.
	forPrograms = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`P?MPIX?_\w+`, `OMPI_(C_|Affinity)\w+`, `MPIR_(F08_MPI|Dup)_\w+`,
		`p?mpix?r?_\w+_`, `p?mpi_\w+`, `mpi(priv|fcmb|rinitf)\w+`, `__mpi_\w+_MOD_\w+`, `ompi_f08_\w+`,
		`_Z(NK?|T[VIS]N)3MPI\w+`, `ompi_mpi_cxx_(op|grequest)\w+`,
	}, "|") + `)$`)
	// internal matches those among them that only the vendor's own libraries use, or its streams.
	internal = regexp.MustCompile(strings.Join([]string{
		`^P?MPIX?_\w*[a-z]\w*_f(08)?$`, `^P?MPIX_[A-Z_]+$`, `(?i)_f90_*$`, `^mpi_conversion_fn_null_f$`, `^p?mpix_\w+__$`,
		`_c_interface`, `iso_c_binding`, `_MOD_p?mpi_\w+_(c2f|f2c|c2f08|f082c|assign_\w+)$`, `_MOD_.*[sx]_?stream|_MOD_stream`,
		`libcxx_version`, `^pmpi_ineighbor_alltoallv_init_f08_$`, // the last is a misspelling
	}, "|"))
	// predefinedObject matches the objects that Open MPI's headers name.
	predefinedObject = regexp.MustCompile(`OMPI_PREDEFINED_GLOBAL\( *\w+, *(ompi_\w+) *\)`)
)

// An installation is one version of a vendor's MPI.
type installation struct{ name, abi, libraries, headers string }

// installations lists Debian's MPIs, and the current ones whose prefixes .ci/jobs/vendors.sh names.
func installations() []installation {
	first := func(pattern string) string {
		paths, _ := filepath.Glob(pattern)
		return append(paths, "")[0]
	}
	all := []installation{
		{"Debian's MPICH", "mpich", first("/usr/lib/*/libmpich.so.12"), first("/usr/include/*/mpich")},
		{"Debian's Open MPI", "openmpi", first("/usr/lib/*/openmpi/lib/libmpi.so"), first("/usr/lib/*/openmpi/include")},
	}
	for i := range all {
		all[i].libraries = filepath.Dir(all[i].libraries)
	}
	for _, abi := range []string{"mpich", "openmpi"} {
		if prefix := os.Getenv("CURRENT_" + strings.ToUpper(abi)); prefix != "" {
			all = append(all, installation{"current " + abi, abi, prefix + "/lib", prefix + "/include"})
		}
	}
	return all
}

// replaced names the libraries of each ABI. An installation has some of them.
var replaced = map[string][]string{
	"mpich":   {"libmpi.so.12", "libmpich.so.12", "libmpifort.so.12", "libmpichfort.so.12", "libmpicxx.so.12", "libmpichcxx.so.12"},
	"openmpi": {"libmpi.so", "libmpi_mpifh.so", "libmpi_usempi_ignore_tkr.so", "libmpi_usempif08.so", "libmpi_cxx.so"},
}

// Many programs are bound at load, so each name must resolve. An object that a program copies must
// have the vendor's size.
func TestVendorsExportsAreOurs(t *testing.T) {
	for _, in := range installations() {
		t.Run(in.name, func(t *testing.T) {
			if in.headers == "" {
				t.Skip("it is not installed")
			}
			ours, theirs := map[string]elf.Symbol{}, map[string]elf.Symbol{}
			for _, library := range []string{"libgompi.so", "libgompi_fortran.so", "libgompi_cxx.so"} {
				maps.Copy(ours, exports(t, harness.Built(t, "lib/"+in.abi+"/"+library)))
			}
			for _, library := range replaced[in.abi] {
				if _, err := os.Stat(in.libraries + "/" + library); err == nil {
					maps.Copy(theirs, exports(t, in.libraries+"/"+library))
				}
			}
			named, compared := in.objects(t), 0
			for _, name := range slices.Sorted(maps.Keys(theirs)) {
				symbol, their := ours[name], theirs[name]
				// A program has its own copy of what Open MPI's header defines inline.
				inline := strings.HasPrefix(name, "_Z") && elf.ST_BIND(their.Info) == elf.STB_WEAK &&
					(in.abi == "openmpi" || elf.ST_TYPE(their.Info) == elf.STT_FUNC)
				if inline || !named[name] && (!forPrograms.MatchString(name) || internal.MatchString(name)) {
					continue
				}
				if compared++; symbol.Name == "" {
					t.Errorf("%s is missing", name)
				} else if elf.ST_TYPE(their.Info) == elf.STT_OBJECT && symbol.Size != their.Size {
					t.Errorf("%s has %d bytes, want %d", name, symbol.Size, their.Size)
				}
			}
			if compared < 5000 {
				t.Errorf("only %d names were compared", compared)
			}
		})
	}
}

func (in installation) objects(t *testing.T) map[string]bool {
	t.Helper()
	named := map[string]bool{}
	extensions, _ := filepath.Glob(in.headers + "/openmpi/mpiext/*.h")
	for _, header := range append(extensions, in.headers+"/mpi.h") {
		text, err := os.ReadFile(header)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range predefinedObject.FindAllSubmatch(text, -1) {
			named[string(match[1])] = true
		}
	}
	return named
}
