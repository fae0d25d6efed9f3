#include "textflag.h"

// Each row is an unaligned head and tail, which overlap a loop of aligned stores. The loop prefetches
// the next row on both sides, but nothing past the last: another core may be writing there.
TEXT ·copyRowsAVX2(SB), NOSPLIT, $0-48
	MOVQ dst+0(FP), DI
	MOVQ dstStride+8(FP), R8
	MOVQ src+16(FP), SI
	MOVQ srcStride+24(FP), R9
	MOVQ size+32(FP), CX
	MOVQ count+40(FP), DX
	SUBQ $64, CX

row:
	LEAQ    (SI)(R9*1), BX
	LEAQ    (DI)(R8*1), R10
	CMPQ    DX, $1
	CMOVQEQ DI, R10
	CMOVQEQ SI, BX
	VMOVDQU (SI), Y0
	VMOVDQU Y0, (DI)
	MOVQ    DI, AX
	NEGQ    AX
	ANDQ    $31, AX
	CMPQ    AX, CX
	JGE     tail
	PCALIGN $32

line:
	PREFETCHT0 (BX)(AX*1)
	PREFETCHT0 (R10)(AX*1)
	VMOVDQU    (SI)(AX*1), Y0
	VMOVDQU    32(SI)(AX*1), Y1
	VMOVDQA    Y0, (DI)(AX*1)
	VMOVDQA    Y1, 32(DI)(AX*1)
	ADDQ       $64, AX
	CMPQ       AX, CX
	JLT        line

tail:
	PREFETCHT0 63(BX)(CX*1)
	VMOVDQU    (SI)(CX*1), Y0
	VMOVDQU    32(SI)(CX*1), Y1
	VMOVDQU    Y0, (DI)(CX*1)
	VMOVDQU    Y1, 32(DI)(CX*1)
	ADDQ       R8, DI
	MOVQ       BX, SI
	DECQ       DX
	JNE        row
	VZEROUPPER
	RET
