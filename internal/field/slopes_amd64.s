//go:build !purego

// Every operation is that of slopesPortable, in its order, so that both give the same bits.

#include "go_asm.h"
#include "textflag.h"

#define POINTS(a, base) (4*const_Batch*a)(base)(AX*4)

// AXIS leaves the whole part of eight coordinates in Y1, and marks those that needed no clamping.
#define AXIS(a, fraction, within) \
	VMOVUPS      POINTS(a, SI), Y3; \
	VXORPS       Y1, Y1, Y1;        \
	VMAXPS       Y1, Y3, fraction;  \
	VBROADCASTSS (4*a)(R10), Y1;    \
	VMINPS       Y1, fraction, fraction; \
	VCMPPS       $0, fraction, Y3, within; \
	VCVTTPS2DQ   fraction, Y1;      \
	VCVTDQ2PS    Y1, Y3;            \
	VSUBPS       Y3, fraction, fraction

// MOVE_ON adds the whole part, times a stride, to the indices in Y0.
#define MOVE_ON(stride) \
	VMOVD        stride, X3; \
	VPBROADCASTD X3, Y3;     \
	VPMULLD      Y3, Y1, Y1; \
	VPADDD       Y1, Y0, Y0

#define GATHER(at, out) \
	VPCMPEQD   Y9, Y9, Y9;    \
	VXORPS     out, out, out; \
	VGATHERDPS Y9, at(BX)(Y0*4), out

// EDGE reads the edges that start at BX.
#define EDGE(value, rise) \
	GATHER(0, value);          \
	GATHER(4, rise);           \
	VSUBPS value, rise, rise;  \
	VMULPS Y10, rise, Y9;      \
	VADDPS Y9, value, value

// LERP leaves its result in a, and b − a in b.
#define LERP(a, b, weight) \
	VSUBPS a, b, b;       \
	VMULPS weight, b, Y9; \
	VADDPS Y9, a, a

// func slopesAVX2(values *[Batch]float32, gradients, at *Points, data *float32, width, area int, last *[3]float32)
TEXT ·slopesAVX2(SB), NOSPLIT, $0-56
	MOVQ values+0(FP), DI
	MOVQ gradients+8(FP), DX
	MOVQ at+16(FP), SI
	MOVQ data+24(FP), CX
	MOVQ width+32(FP), R8
	MOVQ area+40(FP), R9
	MOVQ last+48(FP), R10
	XORQ AX, AX

eight:
	AXIS(0, Y10, Y13)
	VMOVDQA Y1, Y0
	AXIS(1, Y11, Y14)
	MOVE_ON(R8)
	AXIS(2, Y12, Y15)
	MOVE_ON(R9)
	MOVQ    CX, BX
	EDGE(Y1, Y5)
	LEAQ    (CX)(R8*4), BX
	EDGE(Y2, Y6)
	LEAQ    (CX)(R9*4), BX
	EDGE(Y3, Y7)
	LEAQ    (BX)(R8*4), BX
	EDGE(Y4, Y8)
	LERP(Y1, Y2, Y11)
	LERP(Y3, Y4, Y11)
	LERP(Y1, Y3, Y12)
	LERP(Y2, Y4, Y12)
	LERP(Y5, Y6, Y11)
	LERP(Y7, Y8, Y11)
	LERP(Y5, Y7, Y12)
	VANDPS  Y13, Y5, Y5
	VANDPS  Y14, Y2, Y2
	VANDPS  Y15, Y3, Y3
	VMOVUPS Y1, (DI)(AX*4)
	VMOVUPS Y5, POINTS(0, DX)
	VMOVUPS Y2, POINTS(1, DX)
	VMOVUPS Y3, POINTS(2, DX)
	ADDQ    $8, AX
	CMPQ    AX, $const_Batch
	JLT     eight
	VZEROUPPER
	RET
