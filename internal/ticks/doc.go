// Package ticks reads the processor's counter of time. That takes a third as long as the system's
// clock, and works behind the direct door, where package time does not.
//
// Like every Go package of gompi, it is internal and may change in any release.
package ticks
