package binding

import (
	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/errs"
	"gompi/core/session"
	"gompi/core/tool"
	"gompi/internal/mem"
)

var (
	// toolHandles holds the objects of every toolKind, and enumHandles finds those of enumerations,
	// which the program never frees.
	toolHandles = handleTable[any]{family: toolFamily}
	enumHandles = map[*tool.Enum]word{}
)

func tools() *tool.Interface { return process.Tools() }

func mpiTInitThread(required session.ThreadLevel) session.ThreadLevel {
	tools().Init()
	return required
}

func mpiTFinalize() error {
	last, err := tools().Finalize()
	if last {
		for _, slot := range toolHandles.slots {
			if slot.object != nil {
				toolHandles.remove(word(slot.handle))
			}
		}
		clear(enumHandles)
	}
	return err
}

// A toolKind is one kind of the tool interface's handles. They are pointers in every ABI.
type toolKind[T any] struct {
	noun  string
	class errs.Class
}

func (k toolKind[T]) arg(handle word) (*T, error) {
	if err := tools().Ready(); err != nil {
		return nil, err
	}
	if held := toolHandles.find(handle); held != nil {
		if object, ok := (*held).(*T); ok {
			return object, nil
		}
	}
	return nil, errs.New(k.class, "%#x is not the handle of a live %s", uint64(handle), k.noun)
}

func (toolKind[T]) add(object *T) (word, error) {
	if object == nil {
		return 0, nil
	}
	handle, err := toolHandles.add(new(any(object)))
	if err != nil {
		return 0, errs.New(errs.TOutOfHandles, "%s", err.Error())
	}
	return handle, nil
}

func (k toolKind[T]) out(at word, object *T) (err error) {
	*mem.At[word](mem.Addr(at)), err = k.add(object)
	return err
}

func (k toolKind[T]) owned(at word) (*T, error) { return k.arg(*mem.At[word](mem.Addr(at))) }

func (toolKind[T]) free(at word) {
	handle := mem.At[word](mem.Addr(at))
	toolHandles.remove(*handle)
	*handle = 0
}

// toolIndex, toolCount and toolAt serve each of the interface's lists.

func toolIndex[T tool.Named](list tool.List[T], name string) (int, error) {
	index, err := list.Index(name)
	return index, api.FirstError(tools().Ready(), err)
}

func toolCount[T tool.Named](list tool.List[T]) (int, error) { return len(list), tools().Ready() }

func toolAt[T tool.Named](list tool.List[T], index int) (T, error) {
	thing, err := list.At(index)
	return thing, api.FirstError(tools().Ready(), err)
}

// A toolText is where the program wants a string. Either of its parts may be null.
type toolText struct {
	room   text
	length integer
}

func toolTextArg(room text, length integer) toolText { return toolText{room, length} }

// set stores what fits of s, and its whole length with the terminator.
func (t toolText) set(s string) {
	if !t.length.absent() {
		t.room.set(s, t.length.get())
		t.length.store(len(s) + 1)
	}
}

// storeHandle stores an object's handle unless the program passed a null pointer for it.
func storeHandle[T any](at handleRef, table *objectTable[T], object *T) error {
	if at == 0 {
		return nil
	}
	return table.out(word(at), object)
}

var toolEnums = toolKind[tool.Enum]{"enumeration", errs.TInvalidHandle}

func storeEnum(at integer, e *tool.Enum) (err error) {
	if _, known := enumHandles[e]; !known && !at.absent() {
		enumHandles[e], err = toolEnums.add(e)
	}
	at.store(enumHandles[e])
	return err
}

func mpiTEnumGetInfo(handle word, items integer, name toolText) error {
	e, err := toolEnums.arg(handle)
	if err == nil {
		items.store(len(e.Items))
		name.set(e.Name)
	}
	return err
}

func mpiTEnumGetItem(handle word, index int, value integer, name toolText) error {
	e, err := toolEnums.arg(handle)
	if err != nil {
		return err
	}
	item, err := e.Item(index)
	if err == nil {
		value.store(index)
		name.set(item)
	}
	return err
}

// toolResult returns the code of an error in the tool interface, which has classes of its own for
// all the faults of an argument.
func toolResult(err error) int {
	if errs.ClassOf(err) < errs.TCannotInit {
		return abi.TErrInvalid
	}
	return process.Codes.Of(err)
}

// mpiTCategoryChanged gives the same stamp every time, as the categories never change.
func mpiTCategoryChanged() (int, error)             { return 0, tools().Ready() }
func mpiTCategoryGetNum() (int, error)              { return toolCount(tools().Categories) }
func mpiTCategoryGetIndex(name string) (int, error) { return toolIndex(tools().Categories, name) }

func mpiTCategoryGetInfo(index int, name, help toolText, controls, variables, categories integer) error {
	c, err := toolAt(tools().Categories, index)
	if err == nil {
		name.set(c.Name)
		help.set(c.Help)
		controls.store(len(c.Controls))
		variables.store(len(c.Variables))
		categories.store(len(c.Categories))
	}
	return err
}

func mpiTCategoryGetNumEvents(index int) (int, error) {
	c, err := toolAt(tools().Categories, index)
	if err != nil {
		return 0, err
	}
	return len(c.Events), nil
}

func listMembers(index int, into integers, members func(*tool.Category) []int) error {
	c, err := toolAt(tools().Categories, index)
	if err != nil {
		return err
	}
	return into.fill(members(c))
}

func mpiTCategoryGetCvars(index int, into integers) error {
	return listMembers(index, into, func(c *tool.Category) []int { return c.Controls })
}

func mpiTCategoryGetPvars(index int, into integers) error {
	return listMembers(index, into, func(c *tool.Category) []int { return c.Variables })
}

func mpiTCategoryGetEvents(index int, into integers) error {
	return listMembers(index, into, func(c *tool.Category) []int { return c.Events })
}

func mpiTCategoryGetCategories(index int, into integers) error {
	return listMembers(index, into, func(c *tool.Category) []int { return c.Categories })
}
