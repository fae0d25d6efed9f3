// Package stdio gives each rank its standard input, output and error: the launcher's own, files, or
// pipes whose lines the launcher tags. Package launch uses it.
//
// It is internal to gompi, and may change in any release.
package stdio
