#!/usr/bin/env bash
# Builds gompi into build/, which works wherever it is moved. It needs Go and a C compiler.
set -euo pipefail

usage() {
    cat <<'END'
usage: ./build.sh                 build everything into build/
       ./build.sh demo            build, then run an example on 4 ranks
       ./build.sh test            build, then run the Go tests and the quick form of the conformance suite
       ./build.sh test DIR [...]  build, then run a folder of .c and .expected files
       ./build.sh install [--force] [PREFIX]
                                  build, then install into PREFIX (default: /usr/local)
       ./build.sh uninstall [PREFIX]
       ./build.sh package         build, then make a tarball and a Debian package in build/packages/

environment:
       CC     the C compiler (default: gcc)
       FC     the gfortran that builds the Fortran modules (default: gfortran)
       ABIS   the ABIs to build (default: all of them); ABIS=standard is quickest
END
}

caller=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")"
export CC=${CC:-gcc}
FC=${FC:-gfortran}
objects=build/.objects
stubs=$PWD/$objects/stubs.ld # for every link; see make_stub
release=$(sed -n 's/^const Version = "\(.*\)"/\1/p' internal/settings/version.go)
runtime_wrappers=-Wl,--wrap=pthread_create,--wrap=pthread_attr_init,--wrap=x_cgo_mmap # see capi/c/runtime.c

fail() {
    echo "build.sh: $1" >&2
    exit 1
}

need() {
    command -v "$1" >/dev/null || fail "$1 is not installed; gompi needs Go 1.26 or 1.27 and a C compiler"
}

# link DIRECTORY TARGET NAME...
link() {
    local directory=$1 target=$2 name
    for name in "${@:3}"; do
        ln -sfn "$target" "$directory/$name"
    done
}

# checksum FILE...: prints what changes with the files, the compilers or this script.
checksum() { { echo "$CC $FC $fabric $release $go_release"; cat "$@" build.sh; } | cksum; }

# remake TARGET CHECKSUM COMMAND...: runs the command unless it has made the target from the same
# inputs. A fresh file is left alone, since a running job may be using it.
remake() {
    local target=$1 inputs=$2 record=$objects/${1//\//_}.inputs
    [[ ! -e $target || ! -e $record || $(<"$record") != "$inputs" ]] || return 0
    rm -f "$target" "$record"
    "${@:3}"
    echo "$inputs" >"$record"
}

# run_cc ARGUMENT...: the compiler, with the flags of all our C.
run_cc() { $CC -std=gnu11 -Wall -Wextra -D_GNU_SOURCE "$@"; }

# glibc 2.32 and 2.34 moved libpthread and libdl into libc, and gave their functions new versions. So that
# what is built here loads on 2.28, the linker finds those functions first in stubs, with no version.
# make_stub SONAME PATTERN
make_stub() {
    nm -D --defined-only "$($CC -print-file-name=libc.so.6)" | sed -nE "s/.* ($2)@@GLIBC_2\.3[24]$/void \1(void) {}/p" |
        $CC -x c - -w -fno-builtin -fPIC -shared -nostdlib "-Wl,-soname,$1" -o "$objects/stub-$1"
}

make_stubs() {
    remake $objects/stub-libpthread.so.0 "$(checksum)" make_stub libpthread.so.0 '(pthread|sem)_\w+|__pthread_key_create|__libc_start_main'
    remake $objects/stub-libdl.so.2 "$(checksum)" make_stub libdl.so.2 'dl\w+'
    printf 'INPUT(AS_NEEDED("%s" "%s"))\n' "$PWD/$objects"/stub-lib{pthread.so.0,dl.so.2} >"$stubs"
}

# The direct door needs frame pointers; see capi/c/direct.h.
# compile_object ABI LIBRARY SOURCE OBJECT
compile_object() {
    rm -f "$2" # Go does not see that the objects changed
    local debug=-g1
    [[ $3 != *_gen.c ]] || debug=-g0 # so that a tool shows an entry point, and not what is inlined in it
    run_cc -O2 $debug -fPIC -fvisibility=hidden -fexceptions -fno-omit-frame-pointer "-DABI_$1" -Iinclude -c "$3" -o "$4" \
        "-DRELEASE=\"$release\"" "-DGO_RELEASE=\"$go_release\""
}

# Compiles the C half apart from cgo, which would do so again after every change to Go code.
# compile_c ABI LIBRARY
compile_c() {
    local abi=$1 library=$2 sources=(capi/c/*.c) source object shared
    [[ $abi == standard ]] || sources+=(capi/c/{vendors,"$abi"}/*.c)
    mkdir -p "$objects/$abi"
    shared=$(checksum capi/c/*.{h,ld,map} capi/c/*/*.h include/*.h)
    for source in "${sources[@]}"; do
        object=$objects/$abi/$(basename "$source" .c).o
        remake "$object" "$shared $(cksum <"$source")" compile_object "$abi" "$library" "$source" "$object"
        c_objects+=("\"$PWD/$object\"")
    done
}

# build_library ABI LIBRARY SONAME
build_library() {
    local abi=$1 library=$2 soname=$3 c_objects=()
    mkdir -p "$(dirname "$library")"
    compile_c "$abi" "$library"
    local linker="${c_objects[*]} -ldl -Wl,-soname,$soname,-Bsymbolic-functions"
    linker+=" $runtime_wrappers,--wrap=x_cgo_getstackbound,--wrap=x_cgo_sigaction,--wrap=x_cgo_thread_start,--wrap=free"
    linker+=" -static-libgcc -Wl,--wrap=_dl_find_object" # see capi/c/stack_native.c
    linker+=" -fuse-ld=bfd -T \"$PWD/capi/c/runtime.ld\""
    linker+=" -Xlinker \"--version-script=$PWD/capi/c/exports.map\""
    linker+=" \"$stubs\""
    # The runtime must send the program no signals, and has no use for watching its CPU quota.
    local runtime=asyncpreemptoff=1,updatemaxprocs=0,containermaxprocs=0
    # Valgrind misreads what Go says of inlined calls, and before 3.20 complains of its DWARF 5 in every run.
    local experiment=${GOEXPERIMENT:-}
    [[ ! -e $(go env GOROOT)/src/internal/goexperiment/exp_dwarf5_off.go ]] || experiment=nodwarf5,$experiment
    GOEXPERIMENT=$experiment CGO_ENABLED=1 go build -trimpath -buildvcs=false -gcflags=all=-gendwarfinl=0 \
        -buildmode=c-shared -tags "linkname,$abi" -o "$library" \
        -ldflags "-X runtime.godebugDefault=$runtime -checklinkname=0 -compressdwarf=false -extldflags '$linker'" ./capi
    rm -f "${library%.*}.h"
}

# The bindings for another language are written in C, and are a library of their own.
# build_bindings LANGUAGE ABI DIRECTORY SONAME
build_bindings() {
    local language=$1 abi=$2 directory=$3 soname=$4 library=$3/libgompi_$1.so source object shared parts=()
    shared=$(checksum capi/{c,"$language"}/*.h include/*.h)
    for source in capi/"$language"/*.c; do
        object=$objects/$abi/$language-$(basename "$source" .c).o
        remake "$object" "$shared $(cksum <"$source")" \
            run_cc -O1 -fPIC -fno-plt -fvisibility=hidden "-DABI_$abi" -Iinclude -c "$source" -o "$object"
        parts+=("$object")
    done
    remake "$library" "$(checksum "${parts[@]}")" \
        run_cc -shared "${parts[@]}" -o "$library" -L"$directory" -lgompi "-Wl,-z,defs,-soname,$soname,-rpath,\$ORIGIN"
}

build_mpifort() {
    if ! command -v "${FC%% *}" >/dev/null; then
        echo "build.sh: $FC is not installed, so mpifort and its modules are left out"
        return
    fi
    build_bindings fortran standard build/lib libgompi_fortran.so.1
    link build/lib libgompi_fortran.so libgompi_fortran.so.1
    local module
    for module in mpi mpi_f08 mpi_ext mpi_f08_ext; do
        # shellcheck disable=SC2086 # FC may have several words
        remake build/include/$module.mod "$(checksum capi/fortran/*.f90 include/mpif.h)" \
            $FC -fsyntax-only -Iinclude -Jbuild/include capi/fortran/$module.f90
    done
    link build/bin mpicc mpifort mpif77 mpif90
}

build_standard() {
    build_library standard build/lib/libgompi.so libmpi_abi.so.1
    link build/lib libgompi.so libgompi.so.1 libmpi_abi.so.1 libmpi_abi.so libmpi.so
    build_mpifort
}

build_mpich() {
    build_library mpich build/lib/mpich/libgompi.so libmpi.so.12
    link build/lib/mpich libgompi.so libmpi{,ch}.so.12
    build_bindings cxx mpich build/lib/mpich libmpicxx.so.12
    link build/lib/mpich libgompi_cxx.so libmpi{,ch}cxx.so.12
    build_bindings fortran mpich build/lib/mpich libmpifort.so.12
    link build/lib/mpich libgompi_fortran.so libmpi{,ch}fort.so.12
}

build_openmpi() {
    build_library openmpi build/lib/openmpi/libgompi.so libmpi.so.40
    link build/lib/openmpi libgompi.so libmpi.so.40
    build_bindings cxx openmpi build/lib/openmpi libmpi_cxx.so.40
    link build/lib/openmpi libgompi_cxx.so libmpi_cxx.so.40
    build_bindings fortran openmpi build/lib/openmpi libmpi_mpifh.so.40
    link build/lib/openmpi libgompi_fortran.so libmpi_{mpifh,usempi_ignore_tkr,usempif08}.so.40
}

# compile_command_start OBJECT SOURCE...
compile_command_start() {
    rm -f build/bin/{mpiexec,mpicc,gompi-info} # Go does not see that the object changed
    run_cc -O2 -fPIC -r -nostdlib "${@:2}" -o "$1"
}

build_commands() {
    local command tags libc=-static start=$objects/command.o sources=(capi/c/{command/main,runtime}.c)
    remake $start "$(checksum "${sources[@]}" capi/c/{runtime,valgrind}.h)" compile_command_start $start "${sources[@]}"
    # A static command starts half a millisecond sooner, and ignores what is preloaded for the program.
    [[ $($CC -print-file-name=libc.a) == /* ]] || libc="-no-pie \"$stubs\""
    for command in mpiexec mpicc gompi-info; do
        tags=()
        # mpiexec links shmem but copies nothing, so it need not spend 0.25 ms on cpuid's questions.
        [[ $command != mpiexec ]] || tags=(-tags noasm)
        CGO_ENABLED=1 go build -trimpath -buildvcs=false "${tags[@]}" -o "build/bin/$command" \
            -ldflags "-linkmode=external -compressdwarf=false -extldflags '\"$PWD/$start\" $libc $runtime_wrappers,--wrap=main'" "./cmd/$command"
    done
    link build/bin mpiexec mpirun gompi-exec
    link build/bin mpicc mpicxx mpic++ mpiCC
}

build_provider_lister() {
    local program=build/lib/gompi-providers sources=(cmd/gompi-info/providers/main.c capi/c/fabric.c)
    remake $program "$(checksum "${sources[@]}" capi/c/*.h)" run_cc -O1 "${sources[@]}" -ldl "$stubs" -o $program
}

build_redirector() {
    local library=build/lib/libgompi_redirect.so source=launch/redirect/redirect.c
    remake $library "$(checksum $source)" \
        run_cc -O2 -fPIC -shared -nostdlib -ffreestanding -fno-stack-protector -Wl,-z,defs $source -o $library
}

build_heap_tracker() {
    local library=build/lib/libgompi_heap.so source=launch/heap/heap.c
    remake $library "$(checksum $source)" run_cc -O2 -fPIC -shared -fno-builtin -pthread $source -ldl "$stubs" -o $library
}

copy_headers() {
    local header
    for header in include/*.h; do
        cmp -s "$header" "build/$header" || cp "$header" build/include/
    done
}

# describe TEMPLATE [COMMAND]: prints a template with the version, and a command's --help, filled in.
describe() {
    local text help=
    text=$(<"$1")
    (($# == 1)) || help=$(GOARCH='' CGO_ENABLED=0 go run -trimpath -buildvcs=false "./cmd/$2" --help | sed 's/\\/\\e/g; s/-/\\-/g; s/^/\\\&/')
    text=${text//@VERSION@/$release}
    printf '%s\n' "${text//@HELP@/"$help"}"
}

build_descriptions() {
    local man=build/share/man/man1 path
    mkdir -p build/lib/pkgconfig $man
    describe packaging/gompi.pc.in >build/lib/pkgconfig/gompi.pc
    describe packaging/man/mpiexec.1.in mpiexec >$man/mpiexec.1
    describe packaging/man/gompi-info.1.in gompi-info >$man/gompi-info.1
    describe packaging/man/gompi-exec.1.in >$man/gompi-exec.1
    describe packaging/man/mpicc.1.in >$man/mpicc.1
    for path in build/bin/mpi*; do
        [[ ! -L $path ]] || link $man "$(readlink "$path").1" "${path##*/}.1"
    done
}

# The build constraints of package door decide which releases of Go have the direct door.
check_go_release() {
    [[ $(go env GOARCH) != amd64 || $(go list -f '{{.SFiles}}' ./internal/door) == *direct_amd64.s* ]] ||
        echo "build.sh: warning: with $go_release the direct door is shut, and small calls take 3 to 4 times as long." \
            "Use Go 1.26 or 1.27, as in: GOTOOLCHAIN=go1.27.3 ./build.sh" >&2
}

build() {
    need go
    need "${CC%% *}"
    go_release=$(go env GOVERSION)
    check_go_release
    mkdir -p build/{bin,include,lib} "$objects"
    copy_headers
    fabric=yes
    $CC -E -include rdma/fabric.h -x c /dev/null &>/dev/null || {
        fabric=no
        echo "build.sh: left out jobs that span hosts, which need libfabric's headers (libfabric-dev)" >&2
    }
    make_stubs
    local abi
    for abi in ${ABIS:-standard mpich openmpi}; do
        case $abi in
        standard | mpich | openmpi) "build_$abi" ;;
        *) fail "ABIS names '$abi'; the ABIs are standard, mpich and openmpi" ;;
        esac
    done
    build_commands
    build_provider_lister
    build_redirector
    build_heap_tracker
    build_descriptions
}

case ${1:-build} in
build)
    build
    ;;
demo)
    build
    build/bin/mpicc -O2 examples/hello.c -o "$objects/hello"
    build/bin/mpiexec -n 4 "$objects/hello"
    ;;
test)
    if (($# == 1)); then
        build
        go test -timeout 5m ./...
        go run ./cmd/conformance -dir examples
        go run ./cmd/conformance -quick
    else
        directory=$(cd "$caller" && realpath -e -- "$2")
        build
        go run ./cmd/conformance -dir "$directory" "${@:3}"
    fi
    ;;
install)
    build
    (export TREE=$PWD/build && cd "$caller" && "$TREE/../packaging/install.sh" "${@:2}")
    ;;
uninstall)
    (installer=$PWD/packaging/install.sh && cd "$caller" && "$installer" --uninstall "${@:2}")
    ;;
package)
    build
    packaging/package.sh build build/packages
    ;;
help | -h | --help)
    usage
    ;;
*)
    echo "build.sh: unknown command '$1'" >&2
    usage >&2
    exit 2
    ;;
esac
