#include "textflag.h"

// func surveyAVX2(places *int, steps, length int, found *[4][lanes]int)
TEXT ·surveyAVX2(SB), NOSPLIT, $0-32
	MOVQ         places+0(FP), SI
	MOVQ         steps+8(FP), CX
	MOVQ         length+16(FP), AX
	MOVQ         found+24(FP), DI
	VMOVQ        AX, X4
	VPBROADCASTQ X4, Y4
	VMOVDQU      8(SI), Y0    // low
	VMOVDQU      Y0, Y1       // high
	VPSUBQ       (SI), Y0, Y2 // gap
	VPXOR        Y3, Y3, Y3   // touching

next:
	VMOVDQU   8(SI), Y5
	VPSUBQ    (SI), Y5, Y6
	VPCMPGTQ  Y5, Y0, Y7
	VBLENDVPD Y7, Y5, Y0, Y0
	VPCMPGTQ  Y1, Y5, Y7
	VBLENDVPD Y7, Y5, Y1, Y1
	VPCMPGTQ  Y6, Y2, Y7
	VBLENDVPD Y7, Y6, Y2, Y2
	VPCMPEQQ  Y6, Y4, Y7
	VPSUBQ    Y7, Y3, Y3
	ADDQ      $32, SI
	SUBQ      $4, CX
	JNZ       next

	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	VMOVDQU Y2, 64(DI)
	VMOVDQU Y3, 96(DI)
	VZEROUPPER
	RET

// func widenAVX2(wide *int, narrow *int32, n int)
TEXT ·widenAVX2(SB), NOSPLIT, $0-24
	MOVQ wide+0(FP), DI
	MOVQ narrow+8(FP), SI
	MOVQ n+16(FP), CX

next:
	VPMOVSXDQ (SI), Y0
	VMOVDQU   Y0, (DI)
	ADDQ      $16, SI
	ADDQ      $32, DI
	SUBQ      $4, CX
	JNZ       next
	VZEROUPPER
	RET
