// Package descriptor keeps the library's file descriptors apart from the program's.
//
// A program may have closed its standard input, output or error and still use the number, so no
// descriptor of ours is 0, 1 or 2. It may also close one of ours and be given the number again, so
// one that outlasts a call is checked before each use.
//
// Code in the library opens no file through package os and sets no timer. Either starts the runtime's
// poller, whose two descriptors nobody can check.
//
// It is internal to gompi, and may change in any release.
package descriptor
