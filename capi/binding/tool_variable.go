package binding

import (
	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/tool"
	"gompi/internal/mem"
)

var (
	toolSessions = toolKind[tool.Session]{"performance session", errs.TInvalidSession}
	toolMeters   = toolKind[tool.Meter]{"performance variable", errs.TInvalidHandle}

	variableClasses = [...]int{
		tool.Counter: abi.TPvarClassCounter, tool.Aggregate: abi.TPvarClassAggregate, tool.Level: abi.TPvarClassLevel,
	}
)

func mpiTPvarGetNum() (int, error) { return toolCount(tools().Variables) }

func mpiTPvarGetIndex(name string, class int) (int, error) {
	index, err := toolIndex(tools().Variables, name)
	if err == nil && variableClasses[tools().Variables[index].Class] != class {
		return 0, errs.New(errs.TInvalidName, "%s is not of class %d", name, class)
	}
	return index, err
}

func mpiTPvarGetInfo(index int, name toolText, verbosity, class integer, kind handleRef, values integer, help toolText,
	bind, readOnly, continuous, atomic integer,
) error {
	v, err := toolAt(tools().Variables, index)
	if err != nil {
		return err
	}
	name.set(v.Name)
	help.set(v.Help)
	verbosity.store(abi.TVerbosityUserBasic)
	class.store(variableClasses[v.Class])
	bind.store(abi.TBindNoObject)
	sums := 0
	if v.Sums() {
		sums = 1
	}
	readOnly.store(1 - sums)
	continuous.store(1 - sums)
	atomic.store(sums)
	return api.FirstError(storeHandle(kind, &datatypes, datatype.UnsignedLongLong), storeEnum(values, nil))
}

func mpiTPvarSessionCreate() (*tool.Session, error) {
	if err := tools().Ready(); err != nil {
		return nil, err
	}
	return tool.NewSession(), nil
}

func mpiTPvarSessionFree(s *tool.Session) {
	for _, slot := range toolHandles.slots {
		if slot.object == nil {
			continue
		}
		if m, ok := (*slot.object).(*tool.Meter); ok && s.Meters[m] {
			toolHandles.remove(word(slot.handle))
		}
	}
}

func mpiTPvarHandleAlloc(s *tool.Session, index int, _ mem.Addr) (*tool.Meter, int, error) {
	v, err := tools().Variables.At(index)
	if err != nil {
		return nil, 0, err
	}
	return s.Measure(v), 1, nil
}

func mpiTPvarHandleFree(s *tool.Session, m *tool.Meter) error { return s.Drop(m) }

func mpiTPvarRead(s *tool.Session, m *tool.Meter, into mem.Addr) error {
	return s.Apply(m, func(m *tool.Meter) error {
		*mem.At[int](into) = m.Read()
		return nil
	})
}

func mpiTPvarWrite(s *tool.Session, m *tool.Meter, from mem.Addr) error {
	return s.Apply(m, func(m *tool.Meter) error { return m.Write(*mem.At[int](from)) })
}

func mpiTPvarReadreset(s *tool.Session, m *tool.Meter, into mem.Addr) error {
	if err := mpiTPvarRead(s, m, into); err != nil {
		return err
	}
	return m.Reset()
}

// anyMetersArg returns nil for MPI_T_PVAR_ALL_HANDLES.
func anyMetersArg(handle word) (*tool.Meter, error) {
	if handle == abi.TPvarAllHandles {
		return nil, nil //nolint:nilnil // nil stands for all
	}
	return toolMeters.arg(handle)
}

func mpiTPvarStart(s *tool.Session, m *tool.Meter) error { return s.Apply(m, (*tool.Meter).Start) }
func mpiTPvarStop(s *tool.Session, m *tool.Meter) error  { return s.Apply(m, (*tool.Meter).Stop) }
func mpiTPvarReset(s *tool.Session, m *tool.Meter) error { return s.Apply(m, (*tool.Meter).Reset) }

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
