package binding

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"gompi/core/api"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/info"
	"gompi/internal/mem"
)

// The Fortran types are gfortran's and cannot change. A program may state them once all the same,
// and is told if they differ.
var fortranInfoStated, fortranBooleansStated bool

func sizeKey(name string) (key, value string) {
	return "mpi_" + name + "_size", strconv.Itoa(datatype.ByName("MPI_" + strings.ToUpper(name)).Size())
}

func mpiAbiGetInfo() *info.Info {
	var pairs []string
	for _, name := range []string{"aint", "count", "offset"} {
		key, value := sizeKey(name)
		pairs = append(pairs, key, value)
	}
	return info.Of(pairs...)
}

func mpiAbiGetFortranInfo() *info.Info {
	var pairs []string
	for _, name := range []string{"logical", "integer", "real", "double_precision"} {
		key, value := sizeKey(name)
		pairs = append(pairs, key, value)
	}
	const optional = `logical1 logical2 logical4 logical8 logical16 integer1 integer2 integer4 integer8 integer16
		real2 real4 real8 real16 complex4 complex8 complex16 complex32 double_complex`
	for name := range strings.FieldsSeq(optional) {
		supported := datatype.ByName("MPI_"+strings.ToUpper(name)) != nil
		pairs = append(pairs, "mpi_"+name+"_supported", strconv.FormatBool(supported))
	}
	return info.Of(pairs...)
}

func mpiAbiSetFortranInfo(stated *info.Info) error {
	if fortranInfoStated {
		return errs.New(errs.ABI, "the properties of Fortran's types have been set already")
	}
	for key, ours := range mpiAbiGetFortranInfo().All() {
		if theirs, ok := stated.Get(key); ok && strings.HasSuffix(key, "_size") && theirs != ours {
			return errs.New(errs.ABI, "%s is %q, but this library is built for %s", key, theirs, ours)
		}
	}
	fortranInfoStated = true
	return nil
}

// logicals returns the program's .TRUE. and .FALSE., and the library's.
func logicals(size int, truth, falsehood mem.Addr) (theirs, ours [2][]byte, err error) {
	if !slices.Contains([]int{1, 2, 4, 8, 16}, size) {
		return theirs, ours, errs.New(errs.Arg, "logical_size is %d; it must be 1, 2, 4, 8 or 16", size)
	}
	if truth == 0 || falsehood == 0 {
		return theirs, ours, api.NullPointer("logical_true or logical_false")
	}
	ours = [2][]byte{make([]byte, size), make([]byte, size)}
	ours[0][0] = 1
	return [2][]byte{mem.Bytes(truth, size), mem.Bytes(falsehood, size)}, ours, nil
}

func mpiAbiGetFortranBooleans(size int, truth, falsehood mem.Addr) (isSet bool, err error) {
	theirs, ours, err := logicals(size, truth, falsehood)
	copy(theirs[0], ours[0])
	copy(theirs[1], ours[1])
	return err == nil, err
}

func mpiAbiSetFortranBooleans(size int, truth, falsehood mem.Addr) error {
	theirs, ours, err := logicals(size, truth, falsehood)
	switch {
	case err != nil:
		return err
	case fortranBooleansStated:
		return errs.New(errs.ABI, "Fortran's logical values have been set already")
	case !bytes.Equal(theirs[0], ours[0]) || !bytes.Equal(theirs[1], ours[1]):
		return errs.New(errs.ABI, "this library is built for a .TRUE. of 1 and a .FALSE. of 0")
	}
	fortranBooleansStated = true
	return nil
}
