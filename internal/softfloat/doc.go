// Package softfloat does IEEE 754 arithmetic, rounding to nearest even, in the formats that Go
// lacks: half precision, the x87's extended precision and quadruple precision. Reductions and
// external32 use it. It works behind the direct door.
//
// It is internal to gompi, and may change in any release.
package softfloat
