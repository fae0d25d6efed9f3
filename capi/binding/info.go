package binding

import (
	"os"

	"gompi/capi/abi"
	"gompi/core/errs"
	"gompi/core/info"
	"gompi/core/session"
	"gompi/internal/mem"
)

// Programs differ on whether the two limits count the terminator. What the library makes or lists
// fits either reading; only a value that the program set itself may use the whole limit.
const (
	longestInfoKey   = abi.MaxInfoKey - 1
	longestInfoValue = abi.MaxInfoVal
)

func init() {
	preparations = append(preparations, func() { infos.define(abi.InfoEnv, environment(os.Args)) })
}

func checkInfoKey(key string) error {
	if key == "" || len(key) > longestInfoKey {
		return errs.New(errs.InfoKey, "the key %.40q has %d characters; it must have from 1 to %d", key, len(key), longestInfoKey)
	}
	return nil
}

func mpiInfoCreate() *info.Info { return new(info.Info) }

func mpiInfoCreateEnv(argc int, argv mem.Addr) *info.Info {
	args := os.Args
	if argc > 0 && argv != 0 {
		args = nil
		for _, arg := range mem.Slice[mem.Addr](argv, argc) {
			if arg == 0 {
				break
			}
			args = append(args, mem.String(arg))
		}
	}
	facts := environment(args)
	session.DescribeLaunch(facts, process.PeekSettings())
	return facts
}

func environment(args []string) *info.Info { return session.Environment(args, longestInfoValue-1) }

func mpiInfoDup(in *info.Info) *info.Info { return in.Clone() }

func mpiInfoFree(*info.Info) {}

func mpiInfoSet(in *info.Info, key, value string) error {
	if err := checkInfoKey(key); err != nil {
		return err
	}
	if len(value) > longestInfoValue {
		return errs.New(errs.InfoValue, "the value of %q has %d characters; the most is %d", key, len(value), longestInfoValue)
	}
	in.Set(key, value)
	return nil
}

func mpiInfoDelete(in *info.Info, key string) error {
	if err := checkInfoKey(key); err != nil {
		return err
	}
	return in.Delete(key)
}

func mpiInfoGet(in *info.Info, key string, longest int, into text) (bool, error) {
	value, found := in.Get(key)
	if found {
		into.set(value, longest+1)
	}
	return found, checkInfoKey(key)
}

func mpiInfoGetString(in *info.Info, key string, room integer, into text) (bool, error) {
	if value, found := in.Get(key); found {
		return true, into.setMeasured("value", value, room)
	}
	return false, checkInfoKey(key)
}

func mpiInfoGetValuelen(in *info.Info, key string, length integer) (bool, error) {
	if value, found := in.Get(key); found {
		return true, length.set(len(value))
	}
	return false, checkInfoKey(key)
}

func mpiInfoGetNkeys(in *info.Info) int { return in.Len() }

func mpiInfoGetNthkey(in *info.Info, n int, into text) error {
	key, err := in.Key(n)
	if err == nil {
		into.set(key, longestInfoKey+1)
	}
	return err
}
