package binding

import (
	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/info"
	"gompi/core/session"
	"gompi/internal/mem"
)

func mpiOpenPort(_ *info.Info, into text) error {
	name, err := process.OpenPort()
	into.set(name, abi.MaxPortName)
	return err
}

func mpiClosePort(name string) error { return process.Ports.Close(name) }

func endpoint(name text, hints word) session.Endpoint {
	return func() (string, *info.Info, error) {
		port, err := name.get("port_name")
		in, hintsErr := hintsArg(hints)
		return port, in, api.FirstError(err, hintsErr)
	}
}

func mpiCommAccept(name text, hints word, root int, c *comm.Comm) (*comm.Comm, error) {
	return process.Accept(c, root, endpoint(name, hints))
}

func mpiCommConnect(name text, hints word, root int, c *comm.Comm) (*comm.Comm, error) {
	return process.Connect(c, root, endpoint(name, hints))
}

func mpiCommJoin(fd int) (*comm.Comm, error) { return process.Join(fd) }

func mpiPublishName(service string, _ *info.Info, name string) error {
	if len(name) >= abi.MaxPortName {
		return errs.New(errs.Port, "the port's name has %d characters; the limit is %d", len(name), abi.MaxPortName-1)
	}
	return process.Publish(service, name)
}

func mpiUnpublishName(service string, _ *info.Info, name string) error {
	return process.Unpublish(service, name)
}

func mpiLookupName(service string, _ *info.Info, into text) error {
	name, err := process.LookUp(service, abi.MaxPortName-1)
	into.set(name, abi.MaxPortName)
	return err
}

func mpiCommSpawn(command text, argv mem.Addr, maxProcs int, hints word, root int, c *comm.Comm, codes unsized) (*comm.Comm, error) {
	return spawn(c, root, codes, func() ([]session.Command, error) {
		one, err := commandOf(command, argv, maxProcs, hints)
		return []session.Command{one}, err
	})
}

func mpiCommSpawnMultiple(count int, names, argvs mem.Addr, maxProcs, hints unsized, root int, c *comm.Comm, codes unsized) (*comm.Comm, error) {
	return spawn(c, root, codes, func() (commands []session.Command, err error) {
		if count < 1 {
			return nil, errs.New(errs.Arg, "count is %d; there must be at least one command", count)
		}
		if names == 0 {
			return nil, api.NullPointer("array_of_commands")
		}
		counts, countsErr := maxProcs.integers(count)
		handles, handlesErr := hints.handles(count)
		err = api.FirstError(countsErr, handlesErr)
		for i := 0; i < count && err == nil; i++ {
			var argv mem.Addr
			if argvs != 0 { // MPI_ARGVS_NULL
				argv = pointerAt(argvs, i)
			}
			var command session.Command
			command, err = commandOf(text(pointerAt(names, i)), argv, counts.at(i).get(), handles.at(i).get())
			commands = append(commands, command)
		}
		return commands, err
	})
}

func pointerAt(array mem.Addr, i int) mem.Addr { return mem.Slice[mem.Addr](array, i+1)[i] }

func commandOf(name text, argv mem.Addr, maxProcs int, hints word) (session.Command, error) {
	program, err := name.get("command")
	args := []string{program}
	for i := 0; argv != 0 && pointerAt(argv, i) != 0; i++ {
		args = append(args, mem.String(pointerAt(argv, i)))
	}
	in, hintsErr := hintsArg(hints)
	return session.Command{Args: args, MaxProcs: maxProcs, Hints: in}, api.FirstError(err, hintsErr)
}

func spawn(c *comm.Comm, root int, codes unsized, describe func() ([]session.Command, error)) (*comm.Comm, error) {
	children, started, err := process.Spawn(c, root, describe)
	if codes.Addr != 0 { // MPI_ERRCODES_IGNORE
		into, _ := codes.integers(len(started))
		for i, ok := range started {
			if into.at(i).store(0); !ok {
				into.at(i).store(process.Codes.Of(errs.New(errs.Spawn, "the process was not started")))
			}
		}
	}
	return children, err
}

// mpiCommGetParent gives the same handle every time, and one free or disconnect ends it.
func mpiCommGetParent(into handleRef) error {
	parent := process.Parent
	if parent == nil || !parent.Live() {
		parent = nil
	} else if handle := comms.handleOf(parent); handle != comms.null() {
		into.set(handle)
		return nil
	}
	handle, err := comms.acquire(parent)
	into.set(handle)
	return err
}
