package binding

import (
	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/info"
	"gompi/core/session"
)

func mpiOpenPort(_ *info.Info, into text) error {
	name, err := process.Ports.Open()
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
	return process.Ports.Publish(service, name)
}

func mpiUnpublishName(service string, _ *info.Info, name string) error {
	return process.Ports.Unpublish(service, name)
}

func mpiLookupName(service string, _ *info.Info, into text) error {
	name, err := process.Ports.LookUp(service, abi.MaxPortName-1)
	into.set(name, abi.MaxPortName)
	return err
}
