package binding

import (
	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/tool"
	"gompi/internal/mem"
)

var toolControls = toolKind[tool.Control]{"control variable", errs.TInvalidHandle}

// toolValueArg checks the address at which a tool reads or writes a value.
func toolValueArg(at word, name argName) (mem.Addr, error) {
	if at == 0 {
		return 0, api.NullPointer(string(name))
	}
	return mem.Addr(at), nil
}

func mpiTCvarGetNum() (int, error)              { return toolCount(tools().Controls) }
func mpiTCvarGetIndex(name string) (int, error) { return toolIndex(tools().Controls, name) }

func mpiTCvarGetInfo(index int, name toolText, verbosity integer, kind handleRef, values integer, help toolText,
	bind, scope integer,
) error {
	c, err := toolAt(tools().Controls, index)
	if err != nil {
		return err
	}
	name.set(c.Name)
	help.set(c.Help + " It can be written only before MPI starts, and to the same value on every rank.")
	verbosity.store(abi.TVerbosityTunerBasic)
	bind.store(abi.TBindNoObject)
	scope.store(abi.TScopeAllEq) // ranks that chose algorithms by different settings would not meet
	types := [...]*datatype.Type{tool.Int: datatype.Int, tool.Count: datatype.Count, tool.Text: datatype.Char}
	return api.FirstError(storeHandle(kind, &datatypes, types[c.Kind]), storeEnum(values, c.Enum))
}

func mpiTCvarHandleAlloc(index int, _ mem.Addr) (*tool.Control, int, error) {
	c, err := toolAt(tools().Controls, index)
	if err != nil {
		return nil, 0, err
	}
	return c, c.Len(), nil
}

func mpiTCvarHandleFree(*tool.Control)                   {}
func mpiTCvarRead(c *tool.Control, into mem.Addr)        { c.Read(into) }
func mpiTCvarWrite(c *tool.Control, from mem.Addr) error { return c.Write(from) }
