// Package progress is a rank's progress engine. It drives all outstanding work while a call waits,
// and decides when to spin, to yield and to sleep. Every blocking call, of messages, collectives,
// windows or files, is a loop around a Waiter.
//
// Work comes from two places. The Source, which is package p2p, handles packets from other ranks. A
// Job is anything else that must go on in the background, such as a nonblocking collective. One
// Poll runs both.
//
// Only the thread that holds the engine lock (see package door) may use a Loop. A Waiter releases
// that lock when it sleeps or when another thread wants it, so any state may change during a step.
//
// It is internal to gompi, and may change in any release.
package progress
