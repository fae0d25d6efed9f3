package table

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Function is one row: MPI_Name(parameters) flags.
type Function struct {
	Name      string
	Returns   string
	Valued    bool     // its result is not an error code
	Params    []*Param // as C sees them
	Arguments []*Param // as the binding sees them: a group of parameters counts as one
	Variadic  bool

	Large   bool     // it has a _c form
	Hot     bool     // it has a direct door
	Anytime bool     // it may be called before initialization and after finalization
	Native  bool     // it is written in C
	Quiet   bool     // it returns errors without calling a handler
	Hidden  bool     // it serves the library of another language, and is in no public header
	Only    []string // the ABIs that have it, if not all do
	Like    string   // the function whose binding it shares, if it has none of its own
}

// A Mode says which way a parameter's value travels.
type Mode string

// The modes.
const (
	In   Mode = ""
	Out  Mode = "out"  // a result of the binding
	Ref  Mode = "ref"  // memory that the binding may write
	Free Mode = "free" // a handle that is released and set to null when the binding succeeds
)

// A Param is "mode name:kind[length]", of which only the kind is required, or "kind{members}".
type Param struct {
	Name    string
	Kind    *Kind
	Mode    Mode
	Index   int // among the C parameters
	Array   bool
	Length  *Param // of an array, if another parameter gives it
	Members []*Param
}

var (
	rowPattern      = regexp.MustCompile(`^(\w+)\((.*)\)(.*)$`)
	argumentPattern = regexp.MustCompile(`(\w+)\{([^}]*)\}|[^,\s][^,]*`)
	paramPattern    = regexp.MustCompile(`^(?:(out|ref|free) )?(\w+)(?::(\w+))?(\[(\w*)\])?$`)
)

type parser struct {
	*Function
	kinds map[string]*Kind
}

func parseFunction(row string, kinds map[string]*Kind) (*Function, error) {
	parts := rowPattern.FindStringSubmatch(row)
	if parts == nil {
		return nil, fmt.Errorf("%q is not Name(parameters) flags", row)
	}
	flags, returns, valued := strings.Cut(parts[3], " returns ")
	p := parser{&Function{Name: parts[1], Returns: cmp.Or(returns, "int"), Valued: valued}, kinds}
	list, variadic := strings.CutSuffix(parts[2], ", ...")
	p.Variadic = variadic
	var err error
	if p.Arguments, err = p.parseList(list); err != nil {
		return nil, err
	}
	if err := p.resolveLengths(); err != nil {
		return nil, err
	}
	return p.Function, p.parseFlags(flags)
}

func (p parser) parseFlags(text string) error {
	flags := map[string]*bool{"large": &p.Large, "hot": &p.Hot, "anytime": &p.Anytime, "native": &p.Native, "quiet": &p.Quiet}
	flags["hidden"] = &p.Hidden
	for word := range strings.FieldsSeq(text) {
		switch {
		case flags[word] != nil:
			*flags[word] = true
		case slices.Contains(ABIs, word):
			p.Only = append(p.Only, word)
		case strings.HasPrefix(word, "like="):
			p.Like = strings.TrimPrefix(word, "like=")
		default:
			return fmt.Errorf("unknown flag %q", word)
		}
	}
	return nil
}

func (p parser) parseList(text string) (list []*Param, err error) {
	for _, parts := range argumentPattern.FindAllStringSubmatch(text, -1) {
		var param *Param
		if group := parts[1]; group == "" {
			param, err = p.parseParam(parts[0])
		} else if param, err = p.newParam(group, group); err == nil {
			param.Members, err = p.parseList(parts[2])
		}
		if err != nil {
			return nil, err
		}
		list = append(list, param)
	}
	return list, nil
}

func (p parser) parseParam(text string) (*Param, error) {
	parts := paramPattern.FindStringSubmatch(text)
	if parts == nil {
		return nil, fmt.Errorf("%q is not a parameter", text)
	}
	param, err := p.newParam(parts[2], cmp.Or(parts[3], parts[2]))
	if err != nil {
		return nil, err
	}
	param.Mode, param.Array = Mode(parts[1]), parts[4] != ""
	if parts[5] != "" {
		param.Length = &Param{Name: parts[5]}
	}
	p.Params = append(p.Params, param)
	return param, nil
}

func (p parser) newParam(name, kind string) (*Param, error) {
	if p.kinds[kind] == nil {
		return nil, fmt.Errorf("unknown kind %q", kind)
	}
	return &Param{Name: name, Kind: p.kinds[kind], Index: len(p.Params)}, nil
}

func (p parser) resolveLengths() error {
	for _, param := range p.Params {
		if param.Length == nil {
			continue
		}
		i := slices.IndexFunc(p.Params, func(other *Param) bool { return other.Name == param.Length.Name })
		if i < 0 {
			return fmt.Errorf("the length of %s, %s, is not a parameter", param.Name, param.Length.Name)
		}
		param.Length = p.Params[i]
	}
	return nil
}

// In reports whether an ABI offers the function to C programs.
func (f *Function) In(abi string) bool {
	return !f.Hidden && (f.Only == nil || slices.Contains(f.Only, abi))
}

// Extension reports whether the function is not the standard's.
func (f *Function) Extension() bool { return !strings.HasPrefix(f.Name, "MPI_") }
