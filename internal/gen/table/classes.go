package table

import (
	"errors"
	"slices"
	"strings"
)

// ByHand is the Function of a method that is not generated.
const ByHand = "-"

// A Class is one of the C++ bindings.
type Class struct {
	Name, Type, Prefix string
	Base               *Class
	Virtual            map[string][]string // by ABI
	Methods            map[string]Method   // those whose names do not say all
	Symbols            []Symbol
}

// A Method calls a C function.
type Method struct{ Function, Returns string }

// A Symbol is a name under which an ABI exports a method.
type Symbol struct{ ABI, Method, Name string }

func loadClasses(path string) (classes []*Class, err error) {
	var c *Class
	_, err = eachRow(path, func(row string) error {
		switch cells := strings.Fields(row); {
		case cells[0] == "class" && len(cells) == 5:
			c = &Class{Name: cells[1], Type: cells[3], Prefix: cells[4], Virtual: map[string][]string{}, Methods: map[string]Method{}}
			if i := slices.IndexFunc(classes, func(base *Class) bool { return base.Name == cells[2] }); i >= 0 {
				c.Base = classes[i]
			}
			classes = append(classes, c)
		case c == nil || len(cells) < 3:
			return errors.New("a row belongs to a class, and has at least three columns")
		case cells[0] == "virtual":
			c.Virtual[cells[1]] = append(c.Virtual[cells[1]], cells[2:]...)
		case cells[0] == "method":
			c.Methods[cells[1]] = Method{cells[2], strings.Join(cells[3:], "")}
		case cells[0] == "symbol" && len(cells) == 4:
			c.Symbols = append(c.Symbols, Symbol{cells[1], cells[2], cells[3]})
		default:
			return errors.New("a row is a class, virtual, method or symbol")
		}
		return nil
	})
	return classes, err
}
