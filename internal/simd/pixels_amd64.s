//go:build !purego

#include "textflag.h"

// func blendRows(out, rows []uint8, weights []int64)
TEXT ·blendRows(SB), NOSPLIT, $0-72
	MOVQ         out_base+0(FP), DI
	MOVQ         out_len+8(FP), R8
	MOVQ         rows_base+24(FP), SI
	MOVQ         weights_base+48(FP), R9
	MOVQ         weights_len+56(FP), R10
	LEAQ         (R9)(R10*8), R10
	LEAQ         -32(R8), R11             // the last block, which may overlap its neighbour
	MOVL         $(128*128+64), AX        // rounds, and adds 128 greys so that no sum is negative
	VMOVD        AX, X7
	VPBROADCASTW X7, Y7
	VPSRLW       $7, Y7, Y6
	VPXOR        Y5, Y5, Y5
	XORL         CX, CX

block:
	CMPQ    CX, R11
	CMOVQGT R11, CX
	LEAQ    (SI)(CX*1), AX
	MOVQ    R9, BX
	VMOVDQA Y7, Y0
	VMOVDQA Y7, Y1

tap:
	VPBROADCASTW (BX), Y4
	VMOVDQU      (AX), Y3
	VPUNPCKLBW   Y5, Y3, Y2
	VPUNPCKHBW   Y5, Y3, Y3
	VPMULLW      Y4, Y2, Y2
	VPMULLW      Y4, Y3, Y3
	VPADDW       Y2, Y0, Y0
	VPADDW       Y3, Y1, Y1
	ADDQ         R8, AX
	ADDQ         $8, BX
	CMPQ         BX, R10
	JB           tap

	VPSRLW    $7, Y0, Y0
	VPSRLW    $7, Y1, Y1
	VPSUBW    Y6, Y0, Y0
	VPSUBW    Y6, Y1, Y1
	VPACKUSWB Y1, Y0, Y0
	VMOVDQU   Y0, (DI)(CX*1)
	ADDQ      $32, CX
	CMPQ      CX, R8
	JLT       block
	VZEROUPPER
	RET

#define ZIP(LOW, HIGH, a, b, low, high) \
	LOW  b, a, low; \
	HIGH b, a, high

#define TWO_ROWS(X) \
	VMOVQ   X, (BX);       \
	VMOVHPS X, (BX)(R9*1); \
	LEAQ    (BX)(R9*2), BX

// func transposeStrip(dst, src *uint8, width, height int)
// It turns 16 columns, eight rows at a time.
TEXT ·transposeStrip(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ width+16(FP), R8
	MOVQ height+24(FP), R9
	LEAQ (R8)(R8*2), R10
	LEAQ -8(R9), R11
	XORL CX, CX

block:
	CMPQ    CX, R11
	CMOVQGT R11, CX
	MOVQ    CX, AX
	IMULQ   R8, AX
	ADDQ    SI, AX
	LEAQ    (AX)(R8*4), DX
	VMOVDQU (AX), X0
	VMOVDQU (AX)(R8*2), X1
	VMOVDQU (DX), X2
	VMOVDQU (DX)(R8*2), X3
	ZIP(VPUNPCKLBW, VPUNPCKHBW, X0, (AX)(R8*1), X4, X8)
	ZIP(VPUNPCKLBW, VPUNPCKHBW, X1, (AX)(R10*1), X5, X9)
	ZIP(VPUNPCKLBW, VPUNPCKHBW, X2, (DX)(R8*1), X6, X10)
	ZIP(VPUNPCKLBW, VPUNPCKHBW, X3, (DX)(R10*1), X7, X11)
	ZIP(VPUNPCKLWD, VPUNPCKHWD, X4, X5, X0, X1)
	ZIP(VPUNPCKLWD, VPUNPCKHWD, X8, X9, X2, X3)
	ZIP(VPUNPCKLWD, VPUNPCKHWD, X6, X7, X4, X5)
	ZIP(VPUNPCKLWD, VPUNPCKHWD, X10, X11, X6, X7)
	LEAQ    (DI)(CX*1), BX
	ZIP(VPUNPCKLDQ, VPUNPCKHDQ, X0, X4, X8, X9)
	TWO_ROWS(X8)
	TWO_ROWS(X9)
	ZIP(VPUNPCKLDQ, VPUNPCKHDQ, X1, X5, X8, X9)
	TWO_ROWS(X8)
	TWO_ROWS(X9)
	ZIP(VPUNPCKLDQ, VPUNPCKHDQ, X2, X6, X8, X9)
	TWO_ROWS(X8)
	TWO_ROWS(X9)
	ZIP(VPUNPCKLDQ, VPUNPCKHDQ, X3, X7, X8, X9)
	TWO_ROWS(X8)
	TWO_ROWS(X9)
	ADDQ    $8, CX
	CMPQ    CX, R9
	JLT     block
	RET

// CLAMP holds Y0 between Y4, which is zero, and Y5. VMAXPS turns NaN into zero.
#define CLAMP \
	VMAXPS Y4, Y0, Y0; \
	VMINPS Y5, Y0, Y0

// STORE_GREYS writes the eight lanes of Y0 as bytes, and counts them off.
#define STORE_GREYS \
	VEXTRACTI128 $1, Y0, X1; \
	VPACKUSDW    X1, X0, X0; \
	VPACKUSWB    X0, X0, X0; \
	VMOVQ        X0, (DI);   \
	ADDQ         $32, SI;    \
	ADDQ         $8, DI;     \
	SUBQ         $8, CX

// func window(dst []uint8, values *float32, low, width float32)
TEXT ·window(SB), NOSPLIT, $0-40
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         values+24(FP), SI
	VBROADCASTSS low+32(FP), Y2
	VBROADCASTSS width+36(FP), Y3
	VPXOR        Y4, Y4, Y4
	VPCMPEQD     Y5, Y5, Y5
	VPSRLD       $24, Y5, Y5
	VCVTDQ2PS    Y5, Y5            // 255

block:
	VMOVUPS   (SI), Y0
	VSUBPS    Y2, Y0, Y0
	VDIVPS    Y3, Y0, Y0
	VMULPS    Y5, Y0, Y0
	CLAMP
	VCVTPS2DQ Y0, Y0
	STORE_GREYS
	JNZ       block
	VZEROUPPER
	RET

// func lookUp(dst []uint8, values *float32, low, scale float32, table []uint8)
TEXT ·lookUp(SB), NOSPLIT, $0-64
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         values+24(FP), SI
	VBROADCASTSS low+32(FP), Y2
	VBROADCASTSS scale+36(FP), Y3
	MOVQ         table_base+40(FP), BX
	MOVQ         table_len+48(FP), AX
	DECQ         AX
	VMOVD        AX, X5
	VPBROADCASTD X5, Y5
	VCVTDQ2PS    Y5, Y5
	VPXOR        Y4, Y4, Y4
	VPCMPEQD     Y6, Y6, Y6
	VPSRLD       $24, Y6, Y6

block:
	VMOVUPS    (SI), Y0
	VSUBPS     Y2, Y0, Y0
	VMULPS     Y3, Y0, Y0
	CLAMP
	VCVTTPS2DQ Y0, Y1
	VPCMPEQD   Y7, Y7, Y7
	VPGATHERDD Y7, (BX)(Y1*1), Y0
	VPAND      Y6, Y0, Y0
	STORE_GREYS
	JNZ        block
	VZEROUPPER
	RET
