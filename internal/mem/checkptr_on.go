//go:build race || asan || msan

package mem

// checksPointers says that the compiler adds checks to every use of package unsafe.
const checksPointers = true
