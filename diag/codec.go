package diag

import (
	"encoding/binary"
	"errors"
	"reflect"
)

// version is the first byte of every record. It changes when any record's fields do, since a
// program may load another release of the library than the mpiexec that starts it.
const version = 2

var (
	errVersion = errors.New("the record is of another release of gompi")
	errDamaged = errors.New("the record is damaged")
)

// Encode writes a struct's fields in order, with numbers and lengths as varints. The packages that
// do this better would make every rank larger and slower to start.
func Encode[T any](record *T) []byte { return encode([]byte{version}, reflect.ValueOf(record).Elem()) }

func encode(data []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.Bool:
		return appendFlag(data, v.Bool())
	case reflect.Uint64:
		return binary.AppendVarint(data, int64(v.Uint()))
	case reflect.String:
		return append(binary.AppendVarint(data, int64(v.Len())), v.String()...)
	case reflect.Pointer:
		if data = appendFlag(data, !v.IsNil()); !v.IsNil() {
			data = encode(data, v.Elem())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			data = encode(data, v.Field(i))
		}
	case reflect.Slice:
		data = binary.AppendVarint(data, int64(v.Len()))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			data = encode(data, v.Index(i))
		}
	default:
		return binary.AppendVarint(data, v.Int())
	}
	return data
}

func appendFlag(data []byte, flag bool) []byte {
	if flag {
		return binary.AppendVarint(data, 1)
	}
	return binary.AppendVarint(data, 0)
}

// Decode undoes Encode.
func Decode[T any](data []byte) (*T, error) {
	if len(data) == 0 || data[0] != version {
		return nil, errVersion
	}
	record, d := new(T), decoder{rest: data[1:]}
	if d.decode(reflect.ValueOf(record).Elem()); d.damaged || len(d.rest) > 0 {
		return nil, errDamaged
	}
	return record, nil
}

type decoder struct {
	rest    []byte
	damaged bool
}

func (d *decoder) number() int64 {
	n, size := binary.Varint(d.rest)
	if size <= 0 {
		d.rest, d.damaged = nil, true
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

// length relies on every element taking at least a byte.
func (d *decoder) length() int {
	n := d.number()
	if n < 0 || n > int64(len(d.rest)) {
		d.rest, d.damaged = nil, true
		return 0
	}
	return int(n)
}

func (d *decoder) decode(v reflect.Value) {
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(d.number() != 0)
	case reflect.Uint64:
		v.SetUint(uint64(d.number()))
	case reflect.String:
		n := d.length()
		v.SetString(string(d.rest[:n]))
		d.rest = d.rest[n:]
	case reflect.Pointer:
		if d.number() != 0 {
			v.Set(reflect.New(v.Type().Elem()))
			d.decode(v.Elem())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			d.decode(v.Field(i))
		}
	case reflect.Slice:
		n := d.length()
		v.Grow(n)
		v.SetLen(n)
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			d.decode(v.Index(i))
		}
	default:
		v.SetInt(d.number())
	}
}
