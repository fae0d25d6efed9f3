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

	remake func(types []*Type) (*Type, error) // calls the constructor again on other types
}

// Recipe returns how the type was made.
func (t *Type) Recipe() Recipe {
	if t.recipe == nil {
		return Recipe{}
	}
	r := t.recipe()
	r.Large = t.large
	return r
}

// MarkLarge records that a large-count constructor made the type.
func (t *Type) MarkLarge() { t.large = true }

func integers(values ...int) Argument  { return Argument{RoleInteger, values} }
func counts(values ...int) Argument    { return Argument{RoleCount, values} }
func addresses(values ...int) Argument { return Argument{RoleAddress, values} }

// derived returns the recipe of a constructor that takes one old type.
func derived(c Combiner, old *Type, remake func(*Type) (*Type, error), arguments ...Argument) Recipe {
	return Recipe{Combiner: c, Arguments: arguments, Types: []*Type{old},
		remake: func(types []*Type) (*Type, error) { return remake(types[0]) }}
}
