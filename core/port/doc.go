// Package port lets separate jobs find each other: by ports, by published names, or over a socket
// of the program's. Their leaders swap introductions here, and package comm makes an
// intercommunicator of those. Messages then travel as within a job.
//
// Everything is held by descriptors and by names in the abstract namespace of Unix sockets, so it
// vanishes with its process and leaves no file. Any user can reach that namespace, so each end
// checks who the other is. A port for other hosts is a TCP socket instead, and admits whoever knows
// the random number in its name.
//
// It is internal to gompi, and may change in any release.
package port
