// Package settings declares the GOMPI_* environment variables and reads them. The library, the
// commands, the MPI_T control variables and the manual all take their list from here.
//
// It is internal to gompi, and may change in any release.
package settings
