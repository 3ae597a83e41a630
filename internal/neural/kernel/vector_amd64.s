//go:build !purego

#include "textflag.h"

// EIGHT defines a vector of eight equal values.
#define EIGHT(name, value) \
	DATA name<>+0(SB)/4, value; DATA name<>+4(SB)/4, value; \
	DATA name<>+8(SB)/4, value; DATA name<>+12(SB)/4, value; \
	DATA name<>+16(SB)/4, value; DATA name<>+20(SB)/4, value; \
	DATA name<>+24(SB)/4, value; DATA name<>+28(SB)/4, value; \
	GLOBL name<>(SB), RODATA|NOPTR, $32

EIGHT(magnitude, $0x7fffffff)
EIGHT(one, $1.0)
EIGHT(half, $0.5)
EIGHT(minusHalf, $-0.5)

// Below this, exp is taken as constant: 1e-26 counts for nothing, and products
// of smaller numbers would be subnormal, which is slow.
EIGHT(lowest, $-60.0)
EIGHT(log2e, $1.4426950408889634)
EIGHT(ln2, $0.6931471805599453)
EIGHT(by6, $0.16666666666666666)
EIGHT(by24, $0.041666666666666664)
EIGHT(by120, $0.008333333333333333)
EIGHT(by720, $0.001388888888888889)

// Abramowitz and Stegun 26.2.17: the normal distribution's upper tail is
// exp(−x²/2)(b1 t + ... + b5 t⁵)/√(2π), with t = 1/(1 + p x), within 7.5e-8.
EIGHT(tailP, $0.2316419)
EIGHT(tailB1, $0.319381530)
EIGHT(tailB2, $-0.356563782)
EIGHT(tailB3, $1.781477937)
EIGHT(tailB4, $-1.821255978)
EIGHT(tailB5, $1.330274429)
EIGHT(density, $0.3989422804014327)

// EXP sets Y1 to exp(Y0), for Y0 ≤ 0, and spoils Y0 and Y2. It splits Y0 into
// n ln 2 + r, sums Taylor's series for r, and adds n to the exponent.
#define EXP \
	VMAXPS       lowest<>(SB), Y0, Y0; \
	VMULPS       log2e<>(SB), Y0, Y2; \
	VROUNDPS     $0, Y2, Y2; \
	VFNMADD231PS ln2<>(SB), Y2, Y0; \
	VMOVUPS      by720<>(SB), Y1; \
	VFMADD213PS  by120<>(SB), Y0, Y1; \
	VFMADD213PS  by24<>(SB), Y0, Y1; \
	VFMADD213PS  by6<>(SB), Y0, Y1; \
	VFMADD213PS  half<>(SB), Y0, Y1; \
	VFMADD213PS  one<>(SB), Y0, Y1; \
	VFMADD213PS  one<>(SB), Y0, Y1; \
	VCVTPS2DQ    Y2, Y2; \
	VPSLLD       $23, Y2, Y2; \
	VPADDD       Y2, Y1, Y1

// FOLD joins the eight lanes of y, whose lower half is x, in the lowest. It spoils X0.
#define FOLD(OP, y, x) \
	VEXTRACTF128 $1, y, X0; OP X0, x, x; \
	VPERMILPS $0x4e, x, X0; OP X0, x, x; \
	VPERMILPS $0xb1, x, X0; OP X0, x, x

// NEXT ends a loop in which AX counts to CX.
#define NEXT ADDQ $8, AX; CMPQ AX, CX; JLT loop

// func addAVX2(x, y []float32)
TEXT ·addAVX2(SB), NOSPLIT, $0-48
	MOVQ x_base+0(FP), SI
	MOVQ x_len+8(FP), CX
	MOVQ y_base+24(FP), DI
	XORQ AX, AX
loop:
	VMOVUPS (SI)(AX*4), Y0
	VADDPS  (DI)(AX*4), Y0, Y0
	VMOVUPS Y0, (SI)(AX*4)
	NEXT
	VZEROUPPER
	RET

// func scaleAVX2(x []float32, factor float32)
TEXT ·scaleAVX2(SB), NOSPLIT, $0-28
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	VBROADCASTSS factor+24(FP), Y1
	XORQ         AX, AX
loop:
	VMULPS  (SI)(AX*4), Y1, Y0
	VMOVUPS Y0, (SI)(AX*4)
	NEXT
	VZEROUPPER
	RET

// STEPS takes eight values through a ramp, to the nearest integers from Y7 to Y6.
#define STEPS(from, scale, bias, out) \
	VMULPS    (from)(AX*4), scale, out; \
	VADDPS    bias, out, out; \
	VMAXPS    Y7, out, out; \
	VMINPS    Y6, out, out; \
	VCVTPS2DQ out, out

// func quantiseAVX2(pairs []Pair, first, second *float32, ramps *[2]Ramp, most float32)
TEXT ·quantiseAVX2(SB), NOSPLIT, $0-52
	MOVQ         pairs_base+0(FP), DI
	MOVQ         pairs_len+8(FP), CX
	MOVQ         first+24(FP), SI
	MOVQ         second+32(FP), DX
	MOVQ         ramps+40(FP), AX
	VBROADCASTSS (AX), Y2
	VBROADCASTSS 4(AX), Y3
	VBROADCASTSS 8(AX), Y4
	VBROADCASTSS 12(AX), Y5
	VBROADCASTSS most+48(FP), Y6
	VXORPS       Y7, Y7, Y7
	XORQ         AX, AX
loop:
	STEPS(SI, Y2, Y3, Y0)
	STEPS(DX, Y4, Y5, Y1)
	VPSLLD  $16, Y1, Y1
	VPOR    Y1, Y0, Y0
	VMOVDQU Y0, (DI)(AX*4)
	NEXT
	VZEROUPPER
	RET

// GELU(x) is max(x, 0) − |x| × the upper tail at |x|.
//
// func geluAVX2(x []float32)
TEXT ·geluAVX2(SB), NOSPLIT, $0-24
	MOVQ    x_base+0(FP), SI
	MOVQ    x_len+8(FP), CX
	VMOVUPS one<>(SB), Y8
	VXORPS  Y9, Y9, Y9
	XORQ    AX, AX
loop:
	VMOVUPS      (SI)(AX*4), Y3
	VANDPS       magnitude<>(SB), Y3, Y4
	VMOVUPS      tailP<>(SB), Y5
	VFMADD213PS  Y8, Y4, Y5
	VDIVPS       Y5, Y8, Y5              // t
	VMULPS       Y3, Y3, Y0
	VMULPS       minusHalf<>(SB), Y0, Y0
	EXP
	VMOVUPS      tailB5<>(SB), Y6
	VFMADD213PS  tailB4<>(SB), Y5, Y6
	VFMADD213PS  tailB3<>(SB), Y5, Y6
	VFMADD213PS  tailB2<>(SB), Y5, Y6
	VFMADD213PS  tailB1<>(SB), Y5, Y6
	VMULPS       density<>(SB), Y4, Y4
	VMULPS       Y5, Y4, Y4
	VMULPS       Y6, Y4, Y4
	VMAXPS       Y9, Y3, Y3
	VFNMADD231PS Y1, Y4, Y3
	VMOVUPS      Y3, (SI)(AX*4)
	NEXT
	VZEROUPPER
	RET

// func maxAVX2(x []float32) float32
TEXT ·maxAVX2(SB), NOSPLIT, $0-28
	MOVQ    x_base+0(FP), SI
	MOVQ    x_len+8(FP), CX
	VMOVUPS (SI), Y1
	XORQ    AX, AX
loop:
	VMAXPS (SI)(AX*4), Y1, Y1
	NEXT
	FOLD(VMAXPS, Y1, X1)
	VMOVSS X1, ret+24(FP)
	VZEROUPPER
	RET

// func expAVX2(x []float32, top, scale float32) float32
TEXT ·expAVX2(SB), NOSPLIT, $0-36
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	VBROADCASTSS top+24(FP), Y3
	VBROADCASTSS scale+28(FP), Y4
	VXORPS       Y5, Y5, Y5
	VXORPS       Y6, Y6, Y6
	XORQ         AX, AX
loop:
	VMOVUPS     (SI)(AX*4), Y0
	VSUBPS      Y3, Y0, Y0
	VMULPS      Y4, Y0, Y0
	VFMADD231PS Y0, Y6, Y5     // adds 0, but keeps a NaN that EXP would hide
	EXP
	VADDPS      Y1, Y5, Y5
	VMOVUPS     Y1, (SI)(AX*4)
	NEXT
	FOLD(VADDPS, Y5, X5)
	VMOVSS X5, ret+32(FP)
	VZEROUPPER
	RET

// func momentsAVX2(x []float32, centre float32) (sum, squares float32)
TEXT ·momentsAVX2(SB), NOSPLIT, $0-40
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	VBROADCASTSS centre+24(FP), Y3
	VXORPS       Y1, Y1, Y1
	VXORPS       Y2, Y2, Y2
	XORQ         AX, AX
loop:
	VMOVUPS     (SI)(AX*4), Y0
	VSUBPS      Y3, Y0, Y0
	VADDPS      Y0, Y1, Y1
	VFMADD231PS Y0, Y0, Y2
	NEXT
	FOLD(VADDPS, Y1, X1)
	FOLD(VADDPS, Y2, X2)
	VMOVSS X1, sum+32(FP)
	VMOVSS X2, squares+36(FP)
	VZEROUPPER
	RET

// func standardiseAVX2(x, gain, bias []float32, mean, factor float32)
TEXT ·standardiseAVX2(SB), NOSPLIT, $0-80
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	MOVQ         gain_base+24(FP), DI
	MOVQ         bias_base+48(FP), DX
	VBROADCASTSS mean+72(FP), Y2
	VBROADCASTSS factor+76(FP), Y3
	XORQ         AX, AX
loop:
	VMOVUPS     (SI)(AX*4), Y0
	VSUBPS      Y2, Y0, Y0
	VMULPS      Y3, Y0, Y0
	VMOVUPS     (DX)(AX*4), Y1
	VFMADD231PS (DI)(AX*4), Y0, Y1
	VMOVUPS     Y1, (SI)(AX*4)
	NEXT
	VZEROUPPER
	RET
