package progress

// A Task is work that goes on in the background, during whichever call happens to poll.
type Task interface {
	// Advance does what it can without waiting, and reports whether it did anything. It must keep
	// the direct door's rules. It never runs on two threads at once. A task that waits for a word
	// of shared memory schedules itself again, and the word's writer must wake this rank.
	Advance() bool
}

// A Job is a task's entry in the loop's queue. Its owner embeds it and sets Task.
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

// runJobs runs each queued job once. It takes them off the queue one at a time, because a job may
// call back into the program, and other threads then run jobs too.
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
