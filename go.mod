module gompi

go 1.26.0

require (
	github.com/google/go-cmp v0.7.0
	github.com/ianlancetaylor/demangle v0.0.0-20260724033716-83e58baca724
	github.com/klauspost/cpuid/v2 v2.4.2
	golang.org/x/arch v0.34.0
	golang.org/x/sys v0.50.0
)
