package mpi

import (
	"reflect"

	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/internal/door"
)

// datatypes has the datatype of each element type that has been accepted, by keyOf.
var datatypes door.Map[uintptr, *datatype.Type]

// scalars matches Go's types with those that a C program would use beside it.
var scalars = map[reflect.Kind]*datatype.Type{
	reflect.Bool: datatype.ByName("MPI_C_BOOL"),
	reflect.Int:  datatype.Long, reflect.Uint: datatype.UnsignedLong, reflect.Uintptr: datatype.UnsignedLong,
	reflect.Int8: datatype.SignedChar, reflect.Uint8: datatype.UnsignedChar,
	reflect.Int16: datatype.Short, reflect.Uint16: datatype.UnsignedShort,
	reflect.Int32: datatype.Int, reflect.Uint32: datatype.Unsigned,
	reflect.Int64: datatype.Long, reflect.Uint64: datatype.UnsignedLong,
	reflect.Float32: datatype.Float, reflect.Float64: datatype.Double,
	reflect.Complex64: datatype.CFloatComplex, reflect.Complex128: datatype.CDoubleComplex,
}

// learn returns the datatype of an element type that is used for the first time. If the type is
// refused, the operation fails, and the result only lets the remaining checks run.
func (o *operation) learn(element reflect.Type) *datatype.Type {
	t, err := datatypeOf(element, element.String())
	if err == nil && t.Size() == 0 {
		err = errs.New(errs.Type, "%s holds no data; for a message without any, send a nil []byte", element.String())
	}
	if err != nil {
		o.fail(err)
		return datatype.Byte
	}
	if !t.Predefined() {
		t.SetName(element.String())
		t.Commit()
	}
	datatypes.Set(keyOf(element), t)
	return t
}

// datatypeOf describes a type, which errors call by path. Padding is left out, as it is in C.
func datatypeOf(t reflect.Type, path string) (*datatype.Type, error) {
	switch t.Kind() {
	case reflect.Array:
		element, err := datatypeOf(t.Elem(), path+"[0]")
		if err != nil {
			return nil, err
		}
		return datatype.Contiguous(t.Len(), element)
	case reflect.Struct:
		return structOf(t, path)
	default:
		if scalar := scalars[t.Kind()]; scalar != nil {
			return scalar, nil
		}
	}
	if path != t.String() {
		path += ", of type " + t.String() + ","
	}
	return nil, errs.New(errs.Type, "%s holds a pointer, which means nothing to another rank; "+
		"use numbers, booleans, and arrays and structs of them, or encode the value as a []byte", path)
}

func structOf(t reflect.Type, path string) (*datatype.Type, error) {
	var lengths, offsets []int
	var members []*datatype.Type
	for field := range t.Fields() {
		member, err := datatypeOf(field.Type, path+"."+field.Name)
		if err != nil {
			return nil, err
		}
		lengths, offsets, members = append(lengths, 1), append(offsets, int(field.Offset)), append(members, member)
	}
	fields, err := datatype.Struct(lengths, offsets, members)
	if err != nil {
		return nil, err
	}
	return datatype.Resized(fields, 0, int(t.Size()))
}
