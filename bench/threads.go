package main

// threadTasks are the message rates of ranks with several threads.
var threadTasks = []task{
	sized("stream-second-thread", 8), sized("stream-second-thread", 32*kib),
	sized("stream-two-threads", 8), sized("stream-two-threads", 32*kib),
}

// threads gives each turn several time slices, since the threads of a rank may share a CPU.
func (b *bench) threads() error {
	return b.compareTasks("Time for each message under `MPI_THREAD_MULTIPLE`", shape{ranks: 2, multiple: true}, threadTasks, b.rounds, 4*b.turn)
}
