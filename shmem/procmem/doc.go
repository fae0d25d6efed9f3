// Package procmem finds out what lies at an address of this process: whose memory it is, and whether
// anything would notice if its pages were exchanged for others. Package shmem asks before it adopts a
// buffer. It needs the ordinary door.
//
// It is internal to gompi, and may change in any release.
package procmem
