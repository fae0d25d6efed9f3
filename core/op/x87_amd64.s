#include "textflag.h"

// X87_LOOP combines CX long doubles at SI and DX into DI. It clears their six bytes of padding, so
// that equal results are equal in every byte.
#define X87_LOOP(OPERATION) \
	JMP    test       \
next:                     \
	FMOVX  (SI), F0   \
	FMOVX  (DX), F0   \
	OPERATION F0, F1  \
	MOVQ   $0, 8(DI)  \
	FMOVXP F0, (DI)   \
	ADDQ   $16, SI    \
	ADDQ   $16, DX    \
	ADDQ   $16, DI    \
test:                     \
	DECQ   CX         \
	JGE    next

TEXT ·loopSumX87(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ left+8(FP), SI
	MOVQ right+16(FP), DX
	MOVQ n+24(FP), CX
	X87_LOOP(FADDDP)
	RET

TEXT ·loopProdX87(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ left+8(FP), SI
	MOVQ right+16(FP), DX
	MOVQ n+24(FP), CX
	X87_LOOP(FMULDP)
	RET

// X87_CHOICE is X87_LOOP for a choice: of the left operand if that at A is greater than that at B,
// and otherwise of the right one.
#define X87_CHOICE(A, B) \
	JMP     test      \
next:                     \
	FMOVX   (B), F0   \
	FMOVX   (A), F0   \
	FUCOMIP F0, F1    \
	FMOVDP  F0, F0    \
	MOVQ    DX, AX    \
	CMOVQHI SI, AX    \
	MOVQ    (AX), BX  \
	MOVWQZX 8(AX), AX \
	MOVQ    BX, (DI)  \
	MOVQ    AX, 8(DI) \
	ADDQ    $16, SI   \
	ADDQ    $16, DX   \
	ADDQ    $16, DI   \
test:                     \
	DECQ    CX        \
	JGE     next

TEXT ·loopMinX87(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ left+8(FP), SI
	MOVQ right+16(FP), DX
	MOVQ n+24(FP), CX
	X87_CHOICE(DX, SI)
	RET

TEXT ·loopMaxX87(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ left+8(FP), SI
	MOVQ right+16(FP), DX
	MOVQ n+24(FP), CX
	X87_CHOICE(SI, DX)
	RET
