package progress

// A Task is work that goes on in the background of whatever call is waiting.
type Task interface {
	// Advance does what can be done without waiting, and reports whether that was anything. It
	// runs behind either door, and never on two threads at once. A task that watches a word of
	// shared memory schedules itself again; the word's writer must then wake this rank.
	Advance() bool
}

// A Job is a task's place in the engine's queue. Its owner embeds it and sets Task.
type Job struct {
	Task Task

	next    *Job
	queued  bool
	running bool
}

// Schedule has the job advanced once, at the next poll. Scheduling it twice is the same as once.
func (l *Loop) Schedule(j *Job) {
	if j.queued {
		return
	}
	j.queued = true
	if !j.running {
		l.enqueue(j)
	}
}

func (l *Loop) enqueue(j *Job) {
	if l.first == nil {
		l.first = j
	} else {
		l.last.next = j
	}
	l.last = j
	l.jobs++
}

// runJobs runs each queued job once. A job may call the user, and so let in other threads that
// run jobs too; that is why it takes one at a time.
func (l *Loop) runJobs() (moved bool) {
	for n := l.jobs; n > 0 && l.first != nil; n-- {
		j := l.first
		l.first, j.next = j.next, nil
		l.jobs--
		j.queued, j.running = false, true
		if j.Task.Advance() { //door:calls progress.Task.Advance
			moved = true
		}
		if j.running = false; j.queued {
			l.enqueue(j)
		}
	}
	return moved
}
