package datatype

// A Combiner names the constructor that made a type.
type Combiner int

// The combiners.
const (
	CombinerNamed Combiner = iota
	CombinerDup
	CombinerContiguous
	CombinerVector
	CombinerHvector
	CombinerIndexed
	CombinerHindexed
	CombinerIndexedBlock
	CombinerHindexedBlock
	CombinerStruct
	CombinerSubarray
	CombinerDarray
	CombinerF90Real
	CombinerF90Complex
	CombinerF90Integer
	CombinerResized
)

// A Role says what an argument of a constructor is, which decides where MPI_Type_get_contents
// returns it and whether the ABI has its own numbers for it.
type Role int

// The roles.
const (
	RoleInteger      Role = iota // always an int
	RoleCount                    // an int, or a large count
	RoleAddress                  // an address, or a large count
	RoleOrder                    // an Order
	RoleDistribution             // a Distribution
	RoleBlockSize                // an int, or DefaultBlock
	RoleOptional                 // an int, or Unspecified
)

// An Argument is one parameter of a constructor: a number or an array.
type Argument struct {
	Role   Role
	Values []int
}

// A Recipe records how a type was made. Its slices must not be changed.
type Recipe struct {
	Combiner  Combiner
	Arguments []Argument // in the order of the C binding
	Types     []*Type
	Large     bool // by a large-count constructor
}

// origin is the compact form of a recipe.
type origin struct {
	combiner  Combiner
	arguments []int // one after the other, in the order of the C binding
	parts     []*Type
	large     bool
}

// A parameter is a number, or an array. The arrays of one constructor have one length.
type parameter struct {
	role  Role
	array bool
}

var parameters = func() [CombinerResized + 1][]parameter {
	integer, count, address := parameter{role: RoleInteger}, parameter{role: RoleCount}, parameter{role: RoleAddress}
	order, optional := parameter{role: RoleOrder}, parameter{role: RoleOptional}
	counts, addresses := parameter{RoleCount, true}, parameter{RoleAddress, true}
	return [...][]parameter{
		CombinerContiguous:    {count},
		CombinerVector:        {count, count, count},
		CombinerHvector:       {count, count, address},
		CombinerIndexed:       {count, counts, counts},
		CombinerHindexed:      {count, counts, addresses},
		CombinerIndexedBlock:  {count, count, counts},
		CombinerHindexedBlock: {count, count, addresses},
		CombinerStruct:        {count, counts, addresses},
		CombinerSubarray:      {integer, counts, counts, counts, order},
		CombinerDarray: {integer, integer, integer, counts,
			{RoleDistribution, true}, {RoleBlockSize, true}, {RoleInteger, true}, order},
		CombinerF90Real:    {optional, optional},
		CombinerF90Complex: {optional, optional},
		CombinerF90Integer: {optional},
		CombinerResized:    {address, address},
	}
}()

// Recipe returns how the type was made.
func (t *Type) Recipe() Recipe {
	r := Recipe{Combiner: t.combiner, Types: t.parts, Large: t.large}
	rest, arrayLength := t.arguments, 0
	for _, p := range parameters[t.combiner] {
		n := 1
		if p.array {
			n = arrayLength
		} else if len(r.Arguments) == 0 || t.combiner == CombinerDarray {
			arrayLength = rest[0] // the first number, but a darray's third
		}
		r.Arguments, rest = append(r.Arguments, Argument{p.role, rest[:n:n]}), rest[n:]
	}
	return r
}

// MarkLarge records that a large-count constructor made the type.
func (t *Type) MarkLarge() { t.large = true }

// remake calls the constructor of a derived type again, on other types.
func (r Recipe) remake(types []*Type) (*Type, error) {
	array := func(i int) []int { return r.Arguments[i].Values }
	number := func(i int) int { return array(i)[0] }
	if r.Combiner == CombinerStruct {
		return Struct(array(1), array(2), types)
	}
	switch old := types[0]; r.Combiner {
	case CombinerContiguous:
		return Contiguous(number(0), old)
	case CombinerVector:
		return Vector(number(0), number(1), number(2), old)
	case CombinerHvector:
		return Hvector(number(0), number(1), number(2), old)
	case CombinerIndexed:
		return Indexed(array(1), array(2), old)
	case CombinerHindexed:
		return Hindexed(array(1), array(2), old)
	case CombinerIndexedBlock:
		return IndexedBlock(number(1), array(2), old)
	case CombinerHindexedBlock:
		return HindexedBlock(number(1), array(2), old)
	case CombinerSubarray:
		return Subarray(array(1), array(2), array(3), Order(number(4)), old)
	case CombinerDarray:
		axes := make([]Axis, number(2))
		for d := range axes {
			axes[d] = Axis{array(3)[d], Distribution(array(4)[d]), array(5)[d], array(6)[d]}
		}
		return Darray(number(0), number(1), axes, Order(number(7)), old)
	case CombinerResized:
		return Resized(old, number(0), number(1))
	default:
		return Dup(old), nil
	}
}
