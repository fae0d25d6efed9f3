package pmi

import (
	"bytes"
	"errors"
	"fmt"
)

// A Server is the launcher's side of one job on one host. It reads and writes no socket itself.
type Server struct {
	Job          string
	Size         int
	UniverseSize int
	Parent       string // see Client.Parent

	values  map[string]string
	waiting []*Session // in the barrier
}

// A Handler is what the launcher does for one rank.
type Handler interface {
	Reply(line string)
	ReplyWithFile(line string, fd int) error
	Abort(status int)
	Report(record []byte)
	Spawn(programs []Program, parent string) error
}

// A Stage is how far a rank has come.
type Stage int

// A script may run one MPI program after another, so Joined can follow Finalized.
const (
	Started Stage = iota
	Joined
	Finalized
)

// A Session is the server's conversation with one rank.
type Session struct {
	Stage Stage
	// Expendable says that the job can go on without the rank.
	Expendable bool
	Foreign    bool // the rank has asked what gompi's client never does, so it runs another MPI

	server  *Server
	appnum  int
	handler Handler
	unread  []byte
}

// Open starts a session with a rank that runs the job's appnum'th program.
func (s *Server) Open(appnum int, handler Handler) *Session {
	return &Session{server: s, appnum: appnum, handler: handler}
}

// Waiting reports whether some ranks are in a barrier that others have yet to enter.
func (s *Server) Waiting() bool { return len(s.waiting) > 0 }

// Receive takes bytes from the rank, and serves each request that they complete.
func (s *Session) Receive(data []byte) error {
	for {
		part, rest, whole := bytes.Cut(data, []byte{'\n'})
		if s.unread = append(s.unread, part...); len(s.unread) > maxLine {
			return fmt.Errorf("sent the launcher a request of over %d MiB", maxLine>>20)
		}
		if !whole {
			return nil
		}
		request := message(s.unread)
		s.unread, data = s.unread[:0], rest
		if err := s.serve(request); err != nil {
			return err
		}
	}
}

func (s *Session) reply(format string, args ...any) {
	s.handler.Reply(fmt.Sprintf("cmd="+format+"\n", args...))
}

func (s *Session) serve(request message) error {
	server := s.server
	switch request.field("cmd") {
	case "init":
		if s.Stage == Joined {
			return errors.New("started a second MPI program before its first had called MPI_Finalize")
		}
		s.Stage, s.Expendable = Joined, false
		s.reply("response_to_init pmi_version=1 pmi_subversion=1 rc=0 launcher=gompi kvsname=%s appnum=%d size=%d parent=%s",
			server.Job, s.appnum, server.UniverseSize, escape(server.Parent))
	case "get_maxes":
		s.Foreign = true
		s.reply("maxes kvsname_max=%d keylen_max=%d vallen_max=%d", maxJobName, maxKey, maxValue)
	case "get_my_kvsname":
		s.reply("my_kvsname kvsname=%s", server.Job)
	case "get_appnum":
		s.reply("appnum appnum=%d", s.appnum)
	case "get_universe_size":
		s.reply("universe_size size=%d", server.UniverseSize)
	case "put":
		if server.values == nil {
			server.values = map[string]string{}
		}
		server.values[request.field("key")] = request.field("value")
		s.reply("put_result rc=0")
	case "get":
		s.get(request.field("key"))
	case "barrier_in":
		s.enterBarrier(request.field("memory") != "")
	case "start_job":
		if err := s.handler.Spawn(decodePrograms(request), unescape(request.field("parent"))); err != nil {
			s.reply("start_job_result fault=%s", escape(err.Error()))
		} else {
			s.reply("start_job_result")
		}
	case "report":
		return s.report(request)
	case "expendable":
		s.Expendable = true
	case "abort":
		s.handler.Abort(request.number("exitcode", 1))
	case "finalize":
		s.Stage = Finalized
		s.reply("finalize_ack")
	default:
		return fmt.Errorf("sent the launcher %.60q, which is no request that it serves", request)
	}
	return nil
}

func (s *Session) get(key string) {
	if value, ok := s.server.values[key]; ok {
		s.reply("get_result rc=0 value=%s", value)
	} else if key == mappingKey {
		s.reply("get_result rc=0 value=(vector,(0,1,%d))", s.server.Size)
	} else {
		s.reply("get_result rc=-1 msg=no_such_key")
	}
}

func (s *Session) enterBarrier(withMemory bool) {
	server := s.server
	if server.waiting = append(server.waiting, s); len(server.waiting) < server.Size {
		return
	}
	if withMemory {
		server.leaveBarrierWithMemory()
	} else {
		for _, session := range server.waiting {
			session.reply("barrier_out")
		}
	}
	server.waiting = nil
}
