package session

import (
	"cmp"
	"time"

	"gompi/core/coll"
	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/file"
	"gompi/core/p2p"
	"gompi/core/port"
	"gompi/core/rma"
	"gompi/core/tool"
	"gompi/fabric"
	"gompi/internal/settings"
	"gompi/pmi"
	"gompi/shmem"
)

// A Rank is all of one process's MPI state. It is started once, by whichever of MPI_Init and
// MPI_Session_init comes first, and lasts as long as the process.
type Rank struct {
	Settings *settings.Settings
	// Began is the time at which Start was called.
	Began time.Duration
	// Launcher is nil for a process that no launcher started.
	Launcher *pmi.Client
	Messages *p2p.Endpoint
	Comms    *comm.Registry
	Windows  *rma.Service
	Files    *file.Service
	// SendBuffer is the process's buffer for buffered sends.
	SendBuffer *p2p.SendBuffer

	// Stage is how far the world model has come.
	Stage Stage
	// Level is what MPI_Init_thread was asked for.
	Level ThreadLevel

	// Ports has the ports that the process has opened and the names that it has published.
	Ports *port.Office
	// Parent leads to the job that spawned this one. It is nil if none did.
	Parent *comm.Comm

	// OnHeartbeat, if set, runs a few times a second in a job that spans hosts, on a thread of the library's
	// own. Its argument lets a little time pass.
	OnHeartbeat func(pause func())
	// BeforeDismissal, if set, is the last use of the job's messages. Finalizing then leaves the job open for
	// the reports on that very call, and whoever set this must call Depart after those.
	BeforeDismissal func()

	endpoint            *fabric.Endpoint // nil until another host is to be reached
	opener              *opener
	leftNetwork         bool
	sharedNames         map[string]bool // those published with the launcher
	heartbeat           *heartbeat
	spawner             *pmi.Client // a launcher that the process started in order to spawn, or nil
	users               int         // the open sessions, and the world model while it is initialized
	hadSession          bool
	awaitsExit, exiting bool // see dismissAtExit
	dismissed           bool // the launcher has been told that the process may exit
}

// Start joins the launcher's job, or with no launcher makes a job of one rank.
func Start(launcher *pmi.Client, s *settings.Settings, open OpenProvider) (*Rank, error) {
	began, o := shmem.Now(), &opener{OpenProvider: open}
	segment, network, err := join(launcher, o, s.FaultTolerance)
	if err != nil {
		return nil, errs.New(errs.Other, "%s", err.Error())
	}
	rank := 0
	if launcher != nil {
		rank = launcher.Rank
	}
	r := Assemble(p2p.NewEndpoint(segment, network, rank, s))
	if network != nil {
		r.joinNetwork(network.Endpoint)
	} else { // a network adapter may have pinned any page
		r.Messages.Space.EnableAdoption()
	}
	r.Launcher, r.Began, r.opener, r.Comms.ShareNetwork = launcher, began, o, r.shareNetwork
	if err := cmp.Or(r.showLife(), r.meetParent()); err != nil {
		return nil, err
	}
	if err := r.declareExpendable(); err != nil {
		return nil, err
	}
	return r, nil
}

// Assemble builds the upper layers of a rank on its messages.
func Assemble(messages *p2p.Endpoint) *Rank {
	comms := comm.NewRegistry(messages, coll.NewPool(messages))
	windows := rma.NewService(messages)
	r := &Rank{Settings: messages.Settings, Messages: messages, Comms: comms, Windows: windows,
		Files: file.NewService(windows), Ports: port.NewOffice(messages), SendBuffer: &comms.WorldModel.Buffer,
		sharedNames: map[string]bool{}}
	messages.PeerFailed = r.peerFailed
	return r
}

// ShowTo lets tools read the rank's counters and watch its events.
func (r *Rank) ShowTo(tools *tool.Interface) {
	r.Messages.ShowTo(tools)
	r.Files.ShowTo(tools)
}

// Active reports whether the world model or a session is open.
func (r *Rank) Active() bool { return r.users > 0 }

// enter counts one more user of the rank.
func (r *Rank) enter() error {
	if r.users == 0 && r.Settings.AsyncProgress {
		if err := r.Messages.Progress.RetainThread(); err != nil {
			return errs.New(errs.Other, "cannot start the thread that GOMPI_ASYNC_PROGRESS asks for: %s; raise `ulimit -u`", err.Error())
		}
	}
	r.users++
	r.Messages.SetDone(false)
	if r.dismissed {
		// A launcher that hung up after the last user left no longer watches this rank, which
		// otherwise works as before.
		r.dismissed = r.Launcher == nil || r.Launcher.Rejoin() != nil
	}
	return nil
}

// leave counts one user less. After the last, the process may exit without a message being lost:
// the world model has ended in a barrier, and for sessions and other jobs, which have none,
// the sends are awaited.
func (r *Rank) leave() error {
	for w := r.Messages.Progress.Waiter(); r.users == 1 && (r.hadSession || r.Messages.MetOtherJobs()) && r.Messages.Sending(); {
		w.Step()
	}
	if r.users--; r.users == 0 {
		r.stopProgressThread()
		r.leaveOtherJobs()
	}
	if r.BeforeDismissal != nil {
		return nil
	}
	return r.Depart()
}

// Depart ends the rank's part in its job, unless the world model or a session is open.
func (r *Rank) Depart() error {
	if r.users > 0 || r.Launcher == nil && r.endpoint == nil || r.dismissed {
		return nil
	}
	if (r.endpoint != nil || r.BeforeDismissal != nil) && r.hadSession && !r.exiting {
		r.dismissAtExit()
		return nil
	}
	return r.dismiss()
}

// stopProgressThread also ends a thread that is kept by a window which the program never freed.
func (r *Rank) stopProgressThread() {
	if r.Settings.AsyncProgress {
		r.Messages.Progress.ReleaseThread()
	}
	r.Messages.Progress.StopThread()
}

// dismiss tells the launcher that the process may exit.
func (r *Rank) dismiss() error {
	r.dismissed = true
	if finish := r.BeforeDismissal; finish != nil {
		r.BeforeDismissal = nil
		finish()
	}
	if r.endpoint != nil && !r.leftNetwork {
		if err := r.leaveNetwork(); err != nil || r.Launcher == nil {
			return err
		}
	}
	if err := r.Launcher.Finalize(); err != nil {
		return errs.New(errs.Other, "%s", err.Error())
	}
	return nil
}

// HadSession reports whether the program has ever opened a session.
func (r *Rank) HadSession() bool { return r.hadSession }
