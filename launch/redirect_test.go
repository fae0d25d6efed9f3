package launch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gompi/internal/tree"
)

// The libraries here are stand-ins that say whose they are.
const buildLibraries = `set -e
mkdir -p "$TREE/lib/openmpi" "$TREE/lib/mpich" "$TREE/other"; cd "$TREE"
library() { echo "const char *whose(void) { return \"$1\"; }" | gcc -xc -shared -fPIC - -Wl,-soname,"$2" -o "$3/$2"; }
library theirs libmpi.so.40 other
library theirs libmpi.so.20 other
library ours libmpi.so.40 lib/openmpi
library C libmpi.so.12 lib/mpich
library Fortran libmpifort.so.12 lib/mpich
library ours libmpi_abi.so.1 lib
library standard libmpi.so lib
mv lib/openmpi/{libmpi.so.40,libgompi.so}; ln -s libgompi.so lib/openmpi/libmpi.so.40
gcc -D_GNU_SOURCE -fPIC -shared -nostdlib -ffreestanding -fno-stack-protector "$SOURCE" -o lib/libgompi_redirect.so
echo '__thread char big[8000];  char *use(void) { return big; }' |
	gcc -xc -shared -fPIC -ftls-model=initial-exec - -o other/libbig.so
echo 'int puts(const char *), fflush(void *), getchar(void); const char *whose(void);
	int main(int argc, char **argv) { puts(whose()); fflush(0); if (argc > 1) getchar(); }' >main.c
gcc -c main.c
link() { gcc main.o -Lother -o "bin/$1" "${@:2}"; }
link runpath -l:libmpi.so.40 -Wl,--enable-new-dtags,-rpath,"$TREE/other"
link ancient -l:libmpi.so.20 -Wl,-rpath,"$TREE/other"
echo 'const char *whose(void) { return "ompi_mpi_" "init: static"; }' | link static -s -xc -
# Like ThreadSanitizer's, this library cannot be loaded under LD_AUDIT.
echo '__thread char huge[800000]; char *use(void) { return huge; }' |
	gcc -xc -shared -fPIC -ftls-model=initial-exec - -o other/libtsan.so.2
link sanitized -Wl,--no-as-needed -l:libtsan.so.2 -l:libmpi.so.40 -Wl,--disable-new-dtags,-rpath,"$TREE/other"
echo 'void MPIX_Novel(void) {}' | gcc -xc -shared -fPIC - -Wl,-soname,libmpi.so.40 -o novel.so
echo 'void MPIX_Novel(void); int main(void) { MPIX_Novel(); }' | gcc -xc - -xnone novel.so -o bin/demanding
echo 'void MPI_Probe(void) {}' | gcc -xc -shared -fPIC - -Wl,-soname,libmpi_gone.so.1 -o gone.so
echo 'void MPI_Probe(void); int main(void) { MPI_Probe(); }' | gcc -xc - -xnone gone.so -o bin/orphan
link linked -l:libmpi.so.40 -Wl,--no-as-needed -lbig -Wl,--disable-new-dtags,-rpath,"$TREE/other"
link pathless -Llib -l:libmpi_abi.so.1
gcc -xc - -ldl -o bin/loader <<'END'
#include <dlfcn.h>
#include <stdio.h>
int main(int argc, char **argv) {
	while (*++argv) puts(((const char *(*)(void))dlsym(dlopen(*argv, RTLD_NOW), "whose"))());
}
END`

func TestRedirection(t *testing.T) {
	source, err := filepath.Abs("redirect/redirect.c")
	must(err)
	t.Setenv("SOURCE", source)
	t.Setenv("TREE", installation)
	if output, status := start(t, buildLibraries).finish(t); status != 0 {
		t.Fatal(output)
	}
	const alone = "\nmpiexec: the 2 ranks did not find each other.*"
	play(t, map[string]scenario{
		"without mpiexec":   {"linked", 0, "theirs"},
		"past DT_RPATH":     {"mpiexec -n 1 linked", 0, "ours"},
		"through a script":  {"mpiexec -n 1 sh -c linked", 0, "ours"},
		"absolute dlopen":   {`mpiexec -n 1 loader "$TREE/other/libmpi.so.40.30.4"`, 0, "ours"},
		"no version":        {"mpiexec -n 1 loader libmpi.so", 0, "standard"},
		"no version, late":  {"mpiexec -n 1 loader libmpi.so.40 libmpi.so", 0, "ours\nours"},
		"Cray's names":      {"mpiexec -n 1 loader libmpi_gnu_123.so.12 libmpifort_gnu_91.so.12", 0, "C\nFortran"},
		"no path":           {"mpiexec -n 1 pathless", 0, "ours"},
		"prefix":            {"gompi-exec linked", 0, "ours"},
		"no audit":          {"export GOMPI_REDIRECT=0; mpiexec -n 1 linked; mpiexec -n 1 sh -c 'runpath; echo $LD_AUDIT$LD_PRELOAD.'", 0, "ours\nours\n\\."},
		"sanitizer":         {"mpiexec -n 1 sanitized; mpiexec -n 1 env gompi-exec sanitized", 0, "ours\nours"},
		"wrapped sanitizer": {"mpiexec -n 1 env sanitized", 127, "(?s).*mpiexec: sanitized uses ThreadSanitizer.*GOMPI_REDIRECT=0.*"},
		"missing symbol":    {"mpiexec -n 2 env demanding", 127, "(?s).*mpiexec: demanding needs MPIX_Novel, which gompi does not offer; rebuild.*"},
		"missing library":   {"mpiexec -n 2 orphan", 127, "(?s).*mpiexec: orphan needs libmpi_gone.so.1, which was not found; install it.*"},
		"another ABI":       {"mpiexec -n 2 ancient >out", 1, "mpiexec: ancient needs libmpi.so.20, which .*" + alone},
		"static":            {"mpiexec -n 2 static >out", 1, "mpiexec: .*/static is linked to another MPI statically.*" + alone},
		"one static rank":   {"mpiexec -n 1 static >out", 0, "mpiexec: .*/static is linked to another MPI statically.*"},
		"static with PMI":   {`mpiexec -n 2 rank init maxes finalize`, 0, "mpiexec: .* is linked to another MPI statically.*"},
		// The ranks wait for input, which ends when mpiexec has spoken.
		"cleared variables": {`mkfifo in; mpiexec -n 2 --stdin all sh -c 'env -i "$TREE/bin/linked" wait >out; true' <in 2>&1 |
			{ exec 3>in; read -r line; echo "$line"; exec 3>&-; cat; }`, 0, "mpiexec: .*/linked has loaded .*/other/libmpi.so.40 instead of gompi.*" + alone},
		"no MPI": {"mpiexec -n 1 cat /proc/self/maps | grep -c libmpi", 1, "0"},
	})
	t.Run("set-group-ID", func(t *testing.T) {
		output, _ := start(t, `cp "$TREE/bin/runpath" p; chgrp 65534 p && chmod g+s p && mpiexec -n 2 ./p`).finish(t)
		if !strings.Contains(output, "theirs") {
			t.Skip("this user or file system cannot have such a program:", output)
		}
		if !strings.Contains(output, "./p is set-user-ID or has other privileges") {
			t.Error(output)
		}
	})
	t.Run("old glibc", func(t *testing.T) {
		// A copy of the loader, in which the version that tells has another name.
		loader, err := os.ReadFile(readExecutable("/bin/sh").loader)
		must(err)
		old := writeFile(t, filepath.Join(t.TempDir(), "loader"), strings.ReplaceAll(string(loader), "GLIBC_2.35\x00", "GLIBC_2.3_\x00"))
		t.Setenv("OLD", old)
		script := `cd "$TREE"; for tags in enable disable; do
			gcc main.o -Lother -l:libmpi.so.40 -Wl,-I"$OLD",--$tags-new-dtags,-rpath,"$TREE/other" -o bin/$tags; done`
		if output, status := start(t, script).finish(t); status != 0 {
			t.Fatal(output)
		}
		for program, audited := range map[string]bool{"enable": false, "disable": true} {
			c := &command{file: filepath.Join(installation, "bin", program)}
			if c.redirect(tree.Tree(installation)); c.env.has("LD_AUDIT") != audited || c.env.has("LD_BIND_NOW") != audited {
				t.Errorf("with --%s-new-dtags, the variables are %q", program, c.env)
			}
		}
	})
}
