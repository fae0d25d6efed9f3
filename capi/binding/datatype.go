package binding

import (
	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/internal/mem"
)

func mpiGetAddress(location mem.Addr) int { return int(location) }

func mpiTypeCommit(handle handleRef) error {
	t, err := datatypes.arg(handle.get())
	if err == nil {
		t.Commit()
	}
	return err
}

// mpiTypeFree ends only the handle. Whatever is using the type keeps it alive.
func mpiTypeFree(t *datatype.Type) error {
	t.Freed = markOf(&datatypes, t)
	err := process.ReleaseType(t)
	if err == nil {
		recycle(t)
	}
	return err
}

func mpiTypeSize(t *datatype.Type) int { return t.Size() }

func mpiTypeGetExtent(t *datatype.Type) (lb, extent int) { return t.LB(), t.Extent() }

func mpiTypeGetTrueExtent(t *datatype.Type) (lb, extent int) { return t.TrueLB(), t.TrueExtent() }

func mpiTypeGetName(handle word, into text) (int, error) {
	return nameInto(into, &datatypes, handle, (*datatype.Type).Name)
}

func mpiTypeSetName(t *datatype.Type, name string) { t.SetName(objectName(name)) }

func mpiGetCount(s *abi.Status, t *datatype.Type) int { return ifExact(t.Items(s.Bytes())) }

func mpiGetElements(s *abi.Status, t *datatype.Type) int { return ifExact(t.Elements(s.Bytes())) }

func ifExact(count int, exact bool) int {
	if !exact {
		return undefined
	}
	return count
}

func mpiStatusSetElements(s *abi.Status, t *datatype.Type, count int) error {
	size, err := api.ElementsSize(t, count)
	if err == nil {
		s.SetHidden(size, s.Cancelled())
	}
	return err
}

func mpiPack(data datatype.Buffer, packed mem.Addr, size int, position integer, _ *comm.Comm) error {
	return position.update(api.Pack(data, packed, size, position.get()))
}

func mpiUnpack(packed mem.Addr, size int, position integer, data datatype.Buffer, _ *comm.Comm) error {
	return position.update(api.Unpack(packed, size, position.get(), data))
}

func mpiPackExternal(representation string, data datatype.Buffer, packed mem.Addr, size int, position integer) error {
	return position.update(api.PackExternal(representation, data, packed, size, position.get()))
}

func mpiUnpackExternal(representation string, packed mem.Addr, size int, position integer, data datatype.Buffer) error {
	return position.update(api.UnpackExternal(representation, packed, size, position.get(), data))
}

var typeClasses = enum[datatype.Class]{"type class", errs.Arg, []choice[datatype.Class]{
	{abi.TypeclassInteger, datatype.ClassInteger},
	{abi.TypeclassReal, datatype.ClassReal},
	{abi.TypeclassComplex, datatype.ClassComplex},
}}

type fortranKind struct {
	class                    datatype.Class
	precision, exponentRange int
}

// fortranKinds makes each request for a kind give the same handle, since none can be freed.
var fortranKinds = map[fortranKind]*datatype.Type{}

func selectKind(class datatype.Class, precision, exponentRange int) (t *datatype.Type, err error) {
	kind := fortranKind{class, substitute(precision, abi.Undefined, datatype.Unspecified),
		substitute(exponentRange, abi.Undefined, datatype.Unspecified)}
	if fortranKinds[kind] == nil {
		fortranKinds[kind], err = datatype.SelectKind(class, kind.precision, kind.exponentRange)
	}
	return fortranKinds[kind], err
}

func mpiTypeCreateF90Integer(exponentRange int) (*datatype.Type, error) {
	return selectKind(datatype.ClassInteger, abi.Undefined, exponentRange)
}

func mpiTypeCreateF90Real(precision, exponentRange int) (*datatype.Type, error) {
	return selectKind(datatype.ClassReal, precision, exponentRange)
}

func mpiTypeCreateF90Complex(precision, exponentRange int) (*datatype.Type, error) {
	return selectKind(datatype.ClassComplex, precision, exponentRange)
}

func mpiTypeMatchSize(class datatype.Class, size int) (*datatype.Type, error) {
	t, err := datatype.MatchSize(class, size)
	if err == nil && datatypes.handleOf(t) == datatypes.null() {
		return nil, errs.New(errs.Arg, "this ABI has no %s", t.Label())
	}
	return t, err
}

func mpiTypeGetValueIndex(value, index *datatype.Type) *datatype.Type {
	return datatype.ValueIndex(value, index)
}
