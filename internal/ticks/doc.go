// Package ticks reads the processor's counter of time. That takes a third as long as the system's
// clock, and works behind the direct door, where package time does not.
//
// It is internal to gompi, and may change in any release.
package ticks
