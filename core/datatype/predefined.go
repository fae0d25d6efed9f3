package datatype

// The predefined types, for Linux on 64-bit processors and gfortran's default kinds. Each line gives
// the constant, the group for reductions, the format in memory, and the size in external32.
var (
	Byte      = scalar("MPI_BYTE", GroupByte, FormatUint8, 1)
	Packed    = scalar("MPI_PACKED", GroupNone, FormatUint8, 1)
	Char      = scalar("MPI_CHAR", GroupCharacter, formatChar, 1)
	Wchar     = scalar("MPI_WCHAR", GroupNone, FormatUint32, 2)
	Character = scalar("MPI_CHARACTER", GroupCharacter, FormatUint8, 1)

	SignedChar       = scalar("MPI_SIGNED_CHAR", GroupCInteger, FormatInt8, 1)
	UnsignedChar     = scalar("MPI_UNSIGNED_CHAR", GroupCInteger, FormatUint8, 1)
	Short            = scalar("MPI_SHORT", GroupCInteger, FormatInt16, 2)
	UnsignedShort    = scalar("MPI_UNSIGNED_SHORT", GroupCInteger, FormatUint16, 2)
	Int              = scalar("MPI_INT", GroupCInteger, FormatInt32, 4)
	Unsigned         = scalar("MPI_UNSIGNED", GroupCInteger, FormatUint32, 4)
	Long             = scalar("MPI_LONG", GroupCInteger, FormatInt64, 4)
	UnsignedLong     = scalar("MPI_UNSIGNED_LONG", GroupCInteger, FormatUint64, 4)
	LongLong         = scalar("MPI_LONG_LONG_INT", GroupCInteger, FormatInt64, 8)
	UnsignedLongLong = scalar("MPI_UNSIGNED_LONG_LONG", GroupCInteger, FormatUint64, 8)
	Int8             = scalar("MPI_INT8_T", GroupCInteger, FormatInt8, 1)
	Uint8            = scalar("MPI_UINT8_T", GroupCInteger, FormatUint8, 1)
	Int16            = scalar("MPI_INT16_T", GroupCInteger, FormatInt16, 2)
	Uint16           = scalar("MPI_UINT16_T", GroupCInteger, FormatUint16, 2)
	Int32            = scalar("MPI_INT32_T", GroupCInteger, FormatInt32, 4)
	Uint32           = scalar("MPI_UINT32_T", GroupCInteger, FormatUint32, 4)
	Int64            = scalar("MPI_INT64_T", GroupCInteger, FormatInt64, 8)
	Uint64           = scalar("MPI_UINT64_T", GroupCInteger, FormatUint64, 8)

	Aint   = scalar("MPI_AINT", GroupMultiLanguage, FormatInt64, 8)
	Count  = scalar("MPI_COUNT", GroupMultiLanguage, FormatInt64, 8)
	Offset = scalar("MPI_OFFSET", GroupMultiLanguage, FormatInt64, 8)

	Integer   = scalar("MPI_INTEGER", GroupFortranInteger, FormatInt32, 4)
	Integer1  = scalar("MPI_INTEGER1", GroupFortranInteger, FormatInt8, 1)
	Integer2  = scalar("MPI_INTEGER2", GroupFortranInteger, FormatInt16, 2)
	Integer4  = scalar("MPI_INTEGER4", GroupFortranInteger, FormatInt32, 4)
	Integer8  = scalar("MPI_INTEGER8", GroupFortranInteger, FormatInt64, 8)
	Integer16 = scalar("MPI_INTEGER16", GroupFortranInteger, FormatInt128, 16)

	Float           = scalar("MPI_FLOAT", GroupFloat, FormatFloat32, 4)
	Double          = scalar("MPI_DOUBLE", GroupFloat, FormatFloat64, 8)
	LongDouble      = scalar("MPI_LONG_DOUBLE", GroupFloat, formatLongDouble, 16)
	Real            = scalar("MPI_REAL", GroupFloat, FormatFloat32, 4)
	DoublePrecision = scalar("MPI_DOUBLE_PRECISION", GroupFloat, FormatFloat64, 8)
	Real2           = scalar("MPI_REAL2", GroupFloat, FormatFloat16, 2)
	Real4           = scalar("MPI_REAL4", GroupFloat, FormatFloat32, 4)
	Real8           = scalar("MPI_REAL8", GroupFloat, FormatFloat64, 8)
	Real16          = scalar("MPI_REAL16", GroupFloat, FormatFloat128, 16)

	CFloatComplex        = scalar("MPI_C_COMPLEX", GroupComplex, FormatFloat32, 8)
	CDoubleComplex       = scalar("MPI_C_DOUBLE_COMPLEX", GroupComplex, FormatFloat64, 16)
	CLongDoubleComplex   = scalar("MPI_C_LONG_DOUBLE_COMPLEX", GroupComplex, formatLongDouble, 32)
	CxxFloatComplex      = scalar("MPI_CXX_FLOAT_COMPLEX", GroupComplex, FormatFloat32, 8)
	CxxDoubleComplex     = scalar("MPI_CXX_DOUBLE_COMPLEX", GroupComplex, FormatFloat64, 16)
	CxxLongDoubleComplex = scalar("MPI_CXX_LONG_DOUBLE_COMPLEX", GroupComplex, formatLongDouble, 32)
	Complex              = scalar("MPI_COMPLEX", GroupComplex, FormatFloat32, 8)
	DoubleComplex        = scalar("MPI_DOUBLE_COMPLEX", GroupComplex, FormatFloat64, 16)
	Complex4             = scalar("MPI_COMPLEX4", GroupComplex, FormatFloat16, 4)
	Complex8             = scalar("MPI_COMPLEX8", GroupComplex, FormatFloat32, 8)
	Complex16            = scalar("MPI_COMPLEX16", GroupComplex, FormatFloat64, 16)
	Complex32            = scalar("MPI_COMPLEX32", GroupComplex, FormatFloat128, 32)

	CBool     = scalar("MPI_C_BOOL", GroupBool, FormatUint8, 1)
	CxxBool   = scalar("MPI_CXX_BOOL", GroupBool, FormatUint8, 1)
	Logical   = scalar("MPI_LOGICAL", GroupLogical, FormatInt32, 4)
	Logical1  = scalar("MPI_LOGICAL1", GroupLogical, FormatInt8, 1)
	Logical2  = scalar("MPI_LOGICAL2", GroupLogical, FormatInt16, 2)
	Logical4  = scalar("MPI_LOGICAL4", GroupLogical, FormatInt32, 4)
	Logical8  = scalar("MPI_LOGICAL8", GroupLogical, FormatInt64, 8)
	Logical16 = scalar("MPI_LOGICAL16", GroupLogical, FormatInt128, 16)

	FloatInt           = pair("MPI_FLOAT_INT", Float, Int)
	DoubleInt          = pair("MPI_DOUBLE_INT", Double, Int)
	LongInt            = pair("MPI_LONG_INT", Long, Int)
	TwoInt             = pair("MPI_2INT", Int, Int)
	ShortInt           = pair("MPI_SHORT_INT", Short, Int)
	LongDoubleInt      = pair("MPI_LONG_DOUBLE_INT", LongDouble, Int)
	TwoReal            = pair("MPI_2REAL", Real, Real)
	TwoDoublePrecision = pair("MPI_2DOUBLE_PRECISION", DoublePrecision, DoublePrecision)
	TwoInteger         = pair("MPI_2INTEGER", Integer, Integer)

	// An extension of MPICH's ABI, in which mpi4py sends NumPy's float16.
	CFloat16 = scalar("MPIX_C_FLOAT16", GroupFloat, FormatFloat16, 2)

	// MPI 3.0 removed the markers, but binaries built for other libraries still pass them.
	LB = marker("MPI_LB", bounds{markedLB: true})
	UB = marker("MPI_UB", bounds{markedUB: true})
)

// synonyms are the constants that name a type a second time.
var synonyms = [...]struct {
	name string
	t    *Type
}{{"MPI_LONG_LONG", LongLong}, {"MPI_C_FLOAT_COMPLEX", CFloatComplex}}

// named lists the types above. Every process of one build has them in the same order.
var named []*Type

// Named returns the types that have a constant. The caller must not change the slice.
func Named() []*Type { return named }

// ByName returns the type of a constant such as "MPI_INT", or nil.
func ByName(constant string) *Type {
	for _, t := range named {
		if t.constant == constant {
			return t
		}
	}
	for _, synonym := range synonyms {
		if synonym.name == constant {
			return synonym.t
		}
	}
	return nil
}

// Number returns the place in Named of a predefined type, or of the one that an F90 type is like.
func (t *Type) Number() int { return t.number }

func register(t *Type, constant string) *Type {
	t.name, t.constant, t.number = constant, constant, len(named)
	t.Commit()
	named = append(named, t)
	return t
}

func scalar(constant string, group Group, format Format, externalSize int) *Type {
	size := format.Size()
	if group == GroupComplex {
		size *= 2
	}
	t := register(opaque(size, format.Size()), constant)
	t.group, t.format, t.externalSize = group, format, externalSize
	t.digest = elementDigest(t)
	return t
}

// opaque returns a basic type of which only the size is known.
func opaque(size, align int) *Type {
	t := new(Type)
	t.shape = shape{bounds{size: size, trueUB: size, ub: size, lastEnd: size, align: align}, block(0, size)}
	t.basic, t.signature = t, signature{terms: []term{{t, 1}}, elements: 1, digest: emptyDigest}
	t.compile()
	return t
}

// pair returns the type of a C structure with two fields.
func pair(constant string, value, index *Type) *Type {
	t, _ := Struct([]int{1, 1}, []int{0, max(value.size, index.align)}, []*Type{value, index}) // too small to overflow
	t.origin = origin{}
	register(t, constant).digested()
	t.basic, t.group, t.format, t.value, t.index = t, GroupPair, value.format, value, index
	return t
}

func marker(constant string, marked bounds) *Type {
	t := new(Type)
	t.bounds = marked
	t.compile()
	return register(t, constant)
}
