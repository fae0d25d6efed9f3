// Package op holds reduction operations. Collectives and windows bind an [Op] to a datatype, which
// gives a [Reducer]; for a built-in operation that leads to a [Kernel], a loop over plain arrays.
//
// Every kernel has a portable version, which defines its result to the bit. On amd64, generated
// vector kernels replace the common ones. A kernel's result for an element does not depend on the
// element's place in the array, so it does not matter how a collective cuts a vector up.
//
// Binding and reducing work behind the direct door.
//
// It is internal to gompi, and may change in any release.
package op
