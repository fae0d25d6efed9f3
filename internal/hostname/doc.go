// Package hostname gives this host's name, and tells whether a name that a user gave means it. It looks
// nothing up, so a broken resolver cannot stall a job. The launcher and the ranks use it.
//
// It is internal to gompi, and may change in any release.
package hostname
