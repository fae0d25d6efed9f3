//go:build go1.26 && !go1.28 && !race

#include "textflag.h"

// Offsets in the runtime's g and m.
#define g_m 48
#define m_g0 0

// func goroutineSlot() uintptr
TEXT ·goroutineSlot(SB), NOSPLIT, $0-8
	MOVQ TLS, AX
	MOVQ AX, ret+0(FP)
	RET

// func behindDirectDoor() bool
TEXT ·behindDirectDoor(SB), NOSPLIT, $0-1
	MOVQ  TLS, CX
	MOVQ  0(CX)(TLS*1), AX
	MOVQ  g_m(AX), BX
	CMPQ  AX, m_g0(BX)
	SETEQ ret+0(FP)
	RET

// func callOnThisStack(service uintptr, args Words) uintptr
TEXT ·callOnThisStack(SB), NOSPLIT, $16-80
	MOVQ service+0(FP), AX
	LEAQ args+8(FP), DI
	MOVQ SP, BX
	ANDQ $~15, SP
	CALL AX
	MOVQ BX, SP
	MOVQ AX, ret+72(FP)
	RET
