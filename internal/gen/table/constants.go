package table

import (
	"errors"
	"strings"
)

// ABIs names the application binary interfaces, in the order of the columns of constants.txt.
var ABIs = []string{"standard", "mpich", "openmpi"}

// A Section is a family of constants.
type Section struct {
	Title     string
	Constants []Constant
}

// A Constant has a value in each ABI: a number, "&symbol", "variable", or "-" where there is none.
type Constant struct {
	Name   string
	C      string
	Values map[string]string
	// Fortran is the integer that stands for an object of Open MPI's ABI, or "".
	Fortran string
}

// In reports whether an ABI has the constant.
func (c Constant) In(abi string) bool { return c.Values[abi] != "-" }

// Extension reports whether the constant is not the standard's.
func (c Constant) Extension() bool { return strings.HasPrefix(c.Name, "MPIX_") }

// Symbol returns the name whose address the constant is in an ABI, or "".
func (c Constant) Symbol(abi string) string {
	if symbol, ok := strings.CutPrefix(c.Values[abi], "&"); ok {
		return symbol
	}
	return ""
}

// InFortran returns the constant's value in an ABI's Fortran, if it is a number or a handle.
func (c Constant) InFortran(abi string) string {
	if c.Symbol(abi) != "" {
		return c.Fortran
	}
	return c.Values[abi]
}

func loadConstants(path string) (sections []*Section, err error) {
	_, err = eachRow(path, func(row string) error {
		if strings.HasPrefix(row, "[") {
			sections = append(sections, &Section{Title: strings.Trim(row, "[]")})
			return nil
		}
		cells := strings.Fields(row)
		if len(cells) != 2+len(ABIs) || len(sections) == 0 {
			return errors.New("a constant has a section, a name, a type and a value for each ABI")
		}
		constant := Constant{Name: cells[0], C: cells[1], Values: map[string]string{}}
		for i, abi := range ABIs {
			constant.Values[abi], constant.Fortran, _ = strings.Cut(cells[2+i], "=")
		}
		last := sections[len(sections)-1]
		last.Constants = append(last.Constants, constant)
		return nil
	})
	return sections, err
}
