package binding

import (
	"math"

	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/info"
	"gompi/core/tool"
	"gompi/internal/mem"
)

// A watcher is a registration, with what its callbacks are handed.
type watcher struct {
	*tool.Registration
	handle word
	data   map[tool.Safety]mem.Addr
}

var (
	toolWatchers  = toolKind[watcher]{"event registration", errs.TInvalidHandle}
	toolInstances = toolKind[tool.Instance]{"event instance", errs.TInvalidHandle}

	safeties = enum[tool.Safety]{"level of callback safety", errs.TInvalid, []choice[tool.Safety]{
		{abi.TCbRequireNone, tool.RequireNone},
		{abi.TCbRequireMpiRestricted, tool.RequireRestricted},
		{abi.TCbRequireThreadSafe, tool.RequireThreadSafe},
		{abi.TCbRequireAsyncSignalSafe, tool.RequireSignalSafe},
	}}
)

// onlySource is the index of the clock that stamps every event.
const onlySource = 0

func mpiTSourceGetNum() (int, error) { return toolCount(tools().Sources) }

func mpiTSourceGetInfo(index int, name, help toolText, order, rate, most integer, hints handleRef) error {
	source, err := toolAt(tools().Sources, index)
	if err != nil {
		return err
	}
	name.set(source.Name)
	help.set(source.Help)
	order.store(abi.TSourceUnordered) // each kind of event is in order, but the kinds are not
	rate.store(tool.TicksPerSecond)
	most.store(math.MaxInt64)
	return storeHandle(hints, &infos, info.Of())
}

func mpiTSourceGetTimestamp(index int) (int, error) {
	source, err := toolAt(tools().Sources, index)
	if err != nil {
		return 0, err
	}
	return source.Now(), nil
}

func mpiTEventGetNum() (int, error)              { return toolCount(tools().Events) }
func mpiTEventGetIndex(name string) (int, error) { return toolIndex(tools().Events, name) }

func mpiTEventGetInfo(index int, name toolText, verbosity integer, types, places unsized, fields, fieldNames integer,
	hints handleRef, help toolText, bind integer,
) error {
	event, err := toolAt(tools().Events, index)
	if err != nil {
		return err
	}
	name.set(event.Name)
	help.set(event.Help)
	verbosity.store(abi.TVerbosityUserDetail)
	bind.store(abi.TBindNoObject)
	for i := 0; !fields.absent() && i < min(fields.get(), len(event.Fields.Items)); i++ {
		if array, err := types.handles(i + 1); err == nil {
			array.at(i).set(datatypes.handleOf(datatype.Count))
		}
		if array, err := places.integers(i + 1); err == nil {
			array.at(i).store(i * datatype.Count.Size())
		}
	}
	fields.store(len(event.Fields.Items))
	return api.FirstError(storeEnum(fieldNames, event.Fields), storeHandle(hints, &infos, info.Of()))
}

func mpiTEventHandleAlloc(index int, _ mem.Addr, _ *info.Info) (handle word, err error) {
	event, err := toolAt(tools().Events, index)
	if err != nil {
		return 0, err
	}
	w := &watcher{data: map[tool.Safety]mem.Addr{}}
	if w.handle, err = toolWatchers.add(w); err == nil {
		w.Registration = event.Register()
	}
	return w.handle, err
}

func mpiTEventHandleFree(w *watcher, data mem.Addr, freed callback) {
	toolHandles.remove(w.handle)
	w.Free(func() {
		if freed != 0 {
			freed.run(w.handle, abi.TCbRequireNone, word(data))
		}
	})
}

func mpiTEventRegisterCallback(w *watcher, safety tool.Safety, _ *info.Info, data mem.Addr, function callback) {
	if w.Callbacks[safety], w.data[safety] = nil, data; function == 0 {
		return
	}
	w.Callbacks[safety] = func(instance *tool.Instance) {
		if handle, err := toolInstances.add(instance); err == nil {
			function.run(handle, w.handle, abi.TCbRequireNone, word(data))
			toolHandles.remove(handle)
		}
	}
}

func mpiTEventSetDroppedHandler(w *watcher, function callback) {
	if w.Dropped = nil; function != 0 {
		w.Dropped = func(count int, safety tool.Safety) {
			function.run(count, w.handle, onlySource, abi.TCbRequireNone, word(w.data[safety]))
		}
	}
}

// No hint affects a registration or a callback, so none is ever in use.

func mpiTEventHandleSetInfo(*watcher, *info.Info)                {}
func mpiTEventCallbackSetInfo(*watcher, tool.Safety, *info.Info) {}
func mpiTEventHandleGetInfo(*watcher) *info.Info                 { return info.Of() }
func mpiTEventCallbackGetInfo(*watcher, tool.Safety) *info.Info  { return info.Of() }

func mpiTEventGetSource(*tool.Instance) int          { return onlySource }
func mpiTEventGetTimestamp(event *tool.Instance) int { return event.Time }

func mpiTEventCopy(event *tool.Instance, into mem.Addr) {
	for field, value := range event.Values {
		mem.Slice[int](into, len(event.Values))[field] = value
	}
}

func mpiTEventRead(event *tool.Instance, field int, into mem.Addr) error {
	if field < 0 || field >= len(event.Values) {
		return errs.New(errs.TInvalidIndex, "the event has no element %d", field)
	}
	*mem.At[int](into) = event.Values[field]
	return nil
}
