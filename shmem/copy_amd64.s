#include "textflag.h"

// MOVE128 copies 128 bytes at an offset from SI to DI with the given store instruction.
#define MOVE128(store, at) \
	VMOVDQU (SI)(at*1), Y0; \
	VMOVDQU 32(SI)(at*1), Y1; \
	VMOVDQU 64(SI)(at*1), Y2; \
	VMOVDQU 96(SI)(at*1), Y3; \
	store Y0, (DI)(at*1); \
	store Y1, 32(DI)(at*1); \
	store Y2, 64(DI)(at*1); \
	store Y3, 96(DI)(at*1)

// FETCHING copies n bytes, and asks for the source's lines well before it loads them, which the
// processor's own prefetcher does not do in time for lines that are in another cache. It never asks
// beyond the source, which the writer may be filling, but goes on at "then".
#define AHEAD 8192
#define FETCHING(store) \
	MOVQ    dst+0(FP), DI; \
	MOVQ    src+8(FP), SI; \
	MOVQ    n+16(FP), CX; \
	LEAQ    (SI)(CX*1), R8; \
	LEAQ    AHEAD(SI), DX; \
	CMPQ    R8, DX; \
	CMOVQLT R8, DX; \
	MOVQ    SI, BX; \
first: \
	PREFETCHT1 (BX); \
	ADDQ       $64, BX; \
	CMPQ       BX, DX; \
	JLT        first; \
	SUBQ       $128, CX; \
	VMOVDQU    (SI), Y0; \
	VMOVDQU    32(SI), Y1; \
	VMOVDQU    Y0, (DI); \
	VMOVDQU    Y1, 32(DI); \
	MOVQ       DI, AX; \
	NEGQ       AX; \
	ANDQ       $63, AX; \
	JMP        test; \
turn: \
	MOVQ then+24(FP), BX; \
	LEAQ AHEAD(BX), R8; \
	JMP  fetch; \
	PCALIGN $32; \
loop: \
	CMPQ BX, R8; \
	JGE  turn; \
fetch: \
	PREFETCHT1 (BX); \
	PREFETCHT1 64(BX); \
	ADDQ       $128, BX; \
	MOVE128(store, AX); \
	ADDQ $128, AX; \
test: \
	CMPQ AX, CX; \
	JLT  loop; \
	MOVE128(VMOVDQU, CX); \
	VZEROUPPER

// The head and the tail overlap the loop, whose stores are aligned.
TEXT ·copyCached(SB), NOSPLIT, $0-24
	MOVQ    dst+0(FP), DI
	MOVQ    src+8(FP), SI
	MOVQ    n+16(FP), CX
	SUBQ    $128, CX
	VMOVDQU (SI), Y0
	VMOVDQU Y0, (DI)
	MOVQ    DI, AX
	NEGQ    AX
	ANDQ    $31, AX
	JMP     test

loop:
	MOVE128(VMOVDQA, AX)
	ADDQ $128, AX

test:
	CMPQ AX, CX
	JLT  loop
	MOVE128(VMOVDQU, CX)
	VZEROUPPER
	RET

TEXT ·copyStreaming(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ n+16(FP), CX
	SUBQ $128, CX
	XORL AX, AX

loop:
	MOVE128(VMOVNTDQ, AX)
	ADDQ $128, AX
	CMPQ AX, CX
	JLE  loop
	SUBQ $128, AX
	CMPQ AX, CX
	JEQ  done
	MOVE128(VMOVDQU, CX)

done:
	SFENCE
	VZEROUPPER
	RET

TEXT ·prefetch(SB), NOSPLIT, $0-8
	MOVQ       at+0(FP), AX
	PREFETCHT0 (AX)
	RET

TEXT ·prefetchAll(SB), NOSPLIT, $0-16
	MOVQ at+0(FP), AX
	MOVQ n+8(FP), CX

loop:
	PREFETCHT1 (AX)
	ADDQ       $64, AX
	SUBQ       $64, CX
	JGT        loop
	RET

TEXT ·cycles(SB), NOSPLIT, $0-8
	MFENCE
	LFENCE
	RDTSC
	SHLQ $32, DX
	ORQ  DX, AX
	MOVQ AX, ret+0(FP)
	RET

TEXT ·copyFetching(SB), NOSPLIT, $0-32
	FETCHING(VMOVDQA)
	RET

TEXT ·copyPassing(SB), NOSPLIT, $0-32
	FETCHING(VMOVNTDQ)
	SFENCE
	RET
