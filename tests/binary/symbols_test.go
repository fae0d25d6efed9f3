package binary

import (
	"debug/elf"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gompi/internal/gen/table"
	"gompi/tests/harness"
)

func exports(t *testing.T, library string) map[string]elf.Symbol {
	t.Helper()
	file, err := elf.Open(library)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	symbols, err := file.DynamicSymbols()
	if err != nil {
		t.Fatal(err)
	}
	defined := map[string]elf.Symbol{}
	for _, symbol := range symbols {
		if symbol.Section != elf.SHN_UNDEF && elf.ST_BIND(symbol.Info) != elf.STB_LOCAL {
			defined[symbol.Name] = symbol
		}
	}
	return defined
}

func declared(t *testing.T) *table.Table {
	t.Helper()
	api, err := table.Load(harness.Root + "/api")
	if err != nil {
		t.Fatal(err)
	}
	return api
}

func TestLibraryExportsTheDeclaredFunctionsAndNoMore(t *testing.T) {
	defined := exports(t, harness.Built(t, "lib/libgompi.so"))
	want := []string{"__sysv_signal", "sigaction", "signal"}
	for _, f := range declared(t).Functions() {
		if hidden := f.Hidden && !f.Native; !f.In("standard") && !hidden {
			continue
		}
		for _, form := range f.Forms() {
			want = append(want, form.Symbol(), "P"+form.Symbol())
			if symbol, ok := defined[form.Symbol()]; ok && elf.ST_BIND(symbol.Info) != elf.STB_WEAK {
				t.Errorf("%s is not weak", symbol.Name)
			}
		}
	}
	slices.Sort(want)
	if diff := cmp.Diff(want, slices.Sorted(maps.Keys(defined))); diff != "" {
		t.Errorf("(-declared +exported)\n%s", diff)
	}
}
