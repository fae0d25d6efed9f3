#include "go_asm.h"
#include "textflag.h"

// DI and SI point at a block, R8 and R9 are their strides, and CX is the size.
// R12 and R13 point at the row, and R11 counts the rows that are left.

#define START_ROW \
	MOVQ R12, DI; \
	MOVQ R13, SI; \
	MOVQ grid_count(R14), DX

#define END_ROW(row) \
	ADDQ grid_dst+side_rowStride(R14), R12; \
	ADDQ grid_src+side_rowStride(R14), R13; \
	DECQ R11; \
	JNE  row; \
	VZEROUPPER; \
	RET

// BLOCKS copies the whole grid, a block at a time.
#define BLOCKS(row, block, copy) \
row: \
	START_ROW; \
	PCALIGN $32; \
block: \
	copy; \
	ADDQ R8, DI; \
	ADDQ R9, SI; \
	DECQ DX; \
	JNE  block; \
	END_ROW(row)

// WORDS is BLOCKS for blocks that one move copies. It does four at a time.
#define WORDS(row, four, rest, one, done, move, a, b) \
	LEAQ (R8)(R8*2), R10; \
	LEAQ (R9)(R9*2), CX; \
row: \
	START_ROW; \
	SUBQ $4, DX; \
	JLT  rest; \
	PCALIGN $32; \
four: \
	move (SI), a; \
	move (SI)(R9*1), b; \
	move a, (DI); \
	move b, (DI)(R8*1); \
	move (SI)(R9*2), a; \
	move (SI)(CX*1), b; \
	move a, (DI)(R8*2); \
	move b, (DI)(R10*1); \
	LEAQ (SI)(R9*4), SI; \
	LEAQ (DI)(R8*4), DI; \
	SUBQ $4, DX; \
	JGE  four; \
rest: \
	ADDQ $4, DX; \
	JEQ  done; \
one: \
	move (SI), a; \
	move a, (DI); \
	ADDQ R8, DI; \
	ADDQ R9, SI; \
	DECQ DX; \
	JNE  one; \
done: \
	END_ROW(row)

// ENDS copies a block as two pieces of a width, which may overlap.
#define ENDS(move, width, a, b) \
	move (SI), a; \
	move -width(SI)(CX*1), b; \
	move a, (DI); \
	move b, -width(DI)(CX*1)

TEXT ·copyGridAVX2(SB), NOSPLIT, $0-8
	MOVQ blocks+0(FP), R14
	MOVQ grid_dst+side_addr(R14), R12
	MOVQ grid_src+side_addr(R14), R13
	MOVQ grid_dst+side_stride(R14), R8
	MOVQ grid_src+side_stride(R14), R9
	MOVQ grid_rows(R14), R11
	MOVQ grid_size(R14), CX
	CMPQ CX, $16
	JGT  over16
	JEQ  size16
	CMPQ CX, $8
	JEQ  size8
	JGT  over8
	CMPQ CX, $4
	JEQ  size4
	JGT  over4
	CMPQ CX, $2
	JEQ  size2
	JGT  over2
	WORDS(row1, four1, rest1, one1, done1, MOVB, AX, BX)

size2:
	WORDS(row2, four2, rest2, one2, done2, MOVW, AX, BX)

size4:
	WORDS(row4, four4, rest4, one4, done4, MOVL, AX, BX)

size8:
	WORDS(row8, four8, rest8, one8, done8, MOVQ, AX, BX)

size16:
	WORDS(row16, four16, rest16, one16, done16, VMOVDQU, X0, X1)

size32:
	WORDS(row32, four32, rest32, one32, done32, VMOVDQU, Y0, Y1)

	BLOCKS(over2, block3, ENDS(MOVW, 2, AX, BX))
	BLOCKS(over4, block5, ENDS(MOVL, 4, AX, BX))
	BLOCKS(over8, block9, ENDS(MOVQ, 8, AX, BX))

over16:
	CMPQ CX, $64
	JGT  over64
	CMPQ CX, $32
	JEQ  size32
	JGT  over32
	BLOCKS(row17, block17, ENDS(VMOVDQU, 16, X0, X1))
	BLOCKS(over32, block33, ENDS(VMOVDQU, 32, Y0, Y1))

// A long block is an unaligned head and tail, which overlap a loop of aligned stores. The loop prefetches
// the next block on both sides, but nothing past the last: another core may be writing there.
over64:
	SUBQ $64, CX

longRow:
	START_ROW

longBlock:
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
	JNE        longBlock
	END_ROW(longRow)
