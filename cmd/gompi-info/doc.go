// Gompi-info describes an installation of gompi, the machine as gompi sees it, and every setting.
//
// It is internal to gompi, and may change in any release.
package main
