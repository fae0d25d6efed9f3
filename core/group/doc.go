// Package group holds ordered sets of processes and the standard's operations on them. Channels
// and communicators use a group to turn a rank into a process, and windows and files to name
// their peers.
//
// It is internal to gompi, and may change in any release.
package group
