#include "go_asm.h"
#include "textflag.h"

// QUARTERS copies a run of CX bytes, between one and four widths, as four pieces that may overlap.
// So runs of uneven sizes leave few branches to mispredict.
#define QUARTERS(move, width, a, b, c, d) \
	SUBQ    $width, CX; \
	MOVL    $width, AX; \
	CMPQ    CX, AX; \
	CMOVQLT CX, AX; \
	MOVQ    CX, BX; \
	SUBQ    AX, BX; \
	move    (SI), a; \
	move    (SI)(AX*1), b; \
	move    (SI)(BX*1), c; \
	move    (SI)(CX*1), d; \
	move    a, (DI); \
	move    b, (DI)(AX*1); \
	move    c, (DI)(BX*1); \
	move    d, (DI)(CX*1)

#define NEXT \
	CMPQ R8, R9; \
	JNE  run; \
	VZEROUPPER; \
	RET

// R8 points at the offsets up to R9, R10 at the starts, and DX at the packed bytes.
TEXT ·gatherAVX2(SB), NOSPLIT, $0-8
	MOVQ    runs+0(FP), AX
	MOVQ    gather_packed(AX), DX
	MOVQ    gather_offsets(AX), R8
	MOVQ    gather_offsets+8(AX), R9
	LEAQ    (R8)(R9*8), R9
	MOVQ    gather_starts(AX), R10
	MOVQ    gather_step(AX), R11
	MOVQ    gather_origin(AX), R12
	MOVQ    gather_scale(AX), R13
	MOVBLZX gather_direction(AX), R14
	PCALIGN $32

run:
	MOVQ    (R8), SI
	MOVQ    8(R10), CX
	SUBQ    (R10), CX
	IMULQ   R13, SI
	ADDQ    R12, SI
	MOVQ    DX, DI
	TESTL   R14, R14
	CMOVQEQ SI, DI // unpacking
	CMOVQEQ DX, SI
	ADDQ    $8, R8
	LEAQ    (R10)(R11*8), R10
	ADDQ    CX, DX
	CMPQ    CX, $16
	JLT     under16
	CMPQ    CX, $64
	JGT     over64
	QUARTERS(VMOVDQU, 16, X0, X1, X2, X3)
	NEXT

under16:
	CMPQ CX, $4
	JLT  under4
	QUARTERS(VMOVD, 4, X0, X1, X2, X3)
	NEXT

under4:
	MOVB (SI), AX
	MOVB -1(SI)(CX*1), BX
	MOVB AX, (DI)
	MOVB BX, -1(DI)(CX*1)
	SHRQ $1, CX
	MOVB (SI)(CX*1), AX
	MOVB AX, (DI)(CX*1)
	NEXT

over64:
	CMPQ CX, $128
	JGT  over128

last128:
	QUARTERS(VMOVDQU, 32, Y0, Y1, Y2, Y3)
	NEXT

// An unaligned head, and then aligned stores until at least 32 bytes are left.
over128:
	VMOVDQU (SI), Y0
	VMOVDQU Y0, (DI)
	MOVQ    DI, AX
	NEGQ    AX
	ANDQ    $31, AX
	ADDQ    AX, SI
	ADDQ    AX, DI
	SUBQ    AX, CX

line:
	VMOVDQU (SI), Y0
	VMOVDQU 32(SI), Y1
	VMOVDQA Y0, (DI)
	VMOVDQA Y1, 32(DI)
	ADDQ    $64, SI
	ADDQ    $64, DI
	SUBQ    $64, CX
	CMPQ    CX, $128
	JGT     line
	JMP     last128
