package sched

// Keep makes a built schedule hold on to its steps and its scratch memory when it is released, so
// that it can be carried out again.
func (s *Schedule) Keep() { s.kept = true }

// Reuse takes a kept schedule for one more use. It reports false if the last use is not over.
func (s *Schedule) Reuse() bool {
	idle := s.idle
	s.idle = false
	return idle
}

// Drop undoes Keep.
func (s *Schedule) Drop() {
	if s.kept = false; s.Reuse() {
		s.Release()
	}
}
