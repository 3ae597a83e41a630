//go:build !purego

// Every operation is that of interior or alongAxis, in its order and precision,
// so that both give the same bits. Voxels are fetched by broadcasts, which are
// quicker than the gather instruction on most processors.

#include "go_asm.h"
#include "textflag.h"

DATA counting<>+0(SB)/8, $0x0706050403020100
GLOBL counting<>(SB), RODATA, $8

// AXIS adds one axis's share to the offsets in Y0, and leaves its weights in
// weight. Y1 and Y2 hold the numbers of the points.
#define AXIS(a, weight) \
	VBROADCASTSD (row_step+8*a)(DI), Y3;   \
	VBROADCASTSD (row_start+8*a)(DI), Y5;  \
	VMULPD       Y2, Y3, Y4;               \
	VMULPD       Y1, Y3, Y3;               \
	VADDPD       Y5, Y3, Y3;               \
	VADDPD       Y5, Y4, Y4;               \
	VCVTTPD2DQY  Y3, X5;                   \
	VCVTTPD2DQY  Y4, X6;                   \
	VCVTDQ2PD    X5, Y7;                   \
	VCVTDQ2PD    X6, Y8;                   \
	VSUBPD       Y7, Y3, Y3;               \
	VSUBPD       Y8, Y4, Y4;               \
	VCVTPD2PSY   Y3, X3;                   \
	VCVTPD2PSY   Y4, X4;                   \
	VINSERTF128  $1, X4, Y3, weight;       \
	VINSERTI128  $1, X6, Y5, Y5;           \
	VPBROADCASTD (row_stride+4*a)(DI), Y6; \
	VPMULLD      Y6, Y5, Y5;               \
	VPADDD       Y5, Y0, Y0

// FOUR loads a value from each of four offsets, into the lanes that the masks pick.
#define FOUR(BROADCAST, a, b, c, d, maskB, maskC, maskD, out) \
	BROADCAST (SI)(a*1), out;       \
	BROADCAST (SI)(b*1), Y8;        \
	VPBLENDD  $maskB, Y8, out, out; \
	BROADCAST (SI)(c*1), Y8;        \
	VPBLENDD  $maskC, Y8, out, out; \
	BROADCAST (SI)(d*1), Y8;        \
	VPBLENDD  $maskD, Y8, out, out

// EIGHT loads four bytes for each point, from the corner at the offset SI.
#define EIGHT(out) \
	ADDQ     DX, SI;                                        \
	FOUR(VPBROADCASTD, R8, R9, R10, R11, 2, 4, 8, out);     \
	FOUR(VPBROADCASTD, R12, R13, R14, BX, 32, 64, 128, Y7); \
	VPBLENDD $0xf0, Y7, out, out

#define SINGLES(c, out) \
	MOVQ (row_corners+8*c)(DI), SI; \
	EIGHT(out)

#define TO_FLOATS(out) \
	VPXOR     Y10, out, out; \
	VPSUBD    Y10, out, out; \
	VCVTDQ2PS out, out

#define INTEGERS(c, out) \
	SINGLES(c, out);    \
	VPAND Y9, out, out; \
	TO_FLOATS(out)

// PAIR loads two corners at once, into their places on the stack.
#define PAIR(n) \
	MOVQ    (row_pairs+16*n)(DI), AX;    \
	MOVQ    row_corners(DI)(AX*8), SI;   \
	EIGHT(Y0);                           \
	VPSRLD  $16, Y0, Y1;                 \
	VPAND   Y9, Y0, Y0;                  \
	TO_FLOATS(Y0);                       \
	TO_FLOATS(Y1);                       \
	SHLQ    $5, AX;                      \
	VMOVUPS Y0, (SP)(AX*1);              \
	MOVQ    (row_pairs+16*n+8)(DI), AX;  \
	SHLQ    $5, AX;                      \
	VMOVUPS Y1, (SP)(AX*1)

#define STACKED(c, out) VMOVUPS (32*c)(SP), out

#define DOUBLES(c, out) \
	MOVQ        (row_corners+8*c)(DI), SI;                  \
	ADDQ        DX, SI;                                     \
	FOUR(VPBROADCASTQ, R8, R9, R10, R11, 12, 48, 192, Y6);  \
	FOUR(VPBROADCASTQ, R12, R13, R14, BX, 12, 48, 192, Y7); \
	VCVTPD2PSY  Y6, X6;                                     \
	VCVTPD2PSY  Y7, X7;                                     \
	VINSERTF128 $1, X7, Y6, out

// LERP leaves its result in a.
#define LERP(a, b, weight) \
	VSUBPS a, b, b;      \
	VMULPS weight, b, b; \
	VADDPS b, a, a

#define EDGE(LOAD, c, d, out) \
	LOAD(c, out); \
	LOAD(d, Y3);  \
	LERP(out, Y3, Y11)

// CELL leaves the interpolated values in Y0.
#define CELL(LOAD) \
	EDGE(LOAD, 0, 1, Y0); \
	EDGE(LOAD, 2, 3, Y1); \
	LERP(Y0, Y1, Y12);    \
	CMPB row_alongAxis(DI), $0; \
	JNE  rescale;         \
	EDGE(LOAD, 4, 5, Y1); \
	EDGE(LOAD, 6, 7, Y2); \
	LERP(Y1, Y2, Y12);    \
	LERP(Y0, Y1, Y13)

// PREFETCH may name any address: it cannot fault.
#define PREFETCH(POINTS) \
	PREFETCH_LINE(POINTS, 0); \
	PREFETCH_LINE(POINTS, 1); \
	PREFETCH_LINE(POINTS, 2); \
	PREFETCH_LINE(POINTS, 3)

#define PREFETCH_LINE(POINTS, line) \
	MOVQ (row_ahead+8*line)(DI), SI; \
	ADDQ DX, SI;                     \
	POINTS

#define TWO PREFETCHT0 (SI)(R8*1); PREFETCHT0 (SI)(R12*1)

#define OTHER_SIX \
	PREFETCHT0 (SI)(R9*1);  \
	PREFETCHT0 (SI)(R10*1); \
	PREFETCHT0 (SI)(R11*1); \
	PREFETCHT0 (SI)(R13*1); \
	PREFETCHT0 (SI)(R14*1); \
	PREFETCHT0 (SI)(BX*1)

#define TWO_OFFSETS(a, b) \
	MOVQ a, b;  \
	MOVL a, a;  \
	SHRQ $32, b

// func sampleAVX(dst []float32, from int, data unsafe.Pointer, r *row) int
TEXT ·sampleAVX(SB), NOSPLIT, $256-56
	MOVQ         from+24(FP), CX
	MOVQ         data+32(FP), DX
	MOVQ         r+40(FP), DI
	VPBROADCASTD row_mask(DI), Y9
	VPBROADCASTD row_sign(DI), Y10

block:
	MOVQ         dst_len+8(FP), AX // the last block overlaps its neighbour
	SUBQ         $8, AX
	CMPQ         CX, AX
	CMOVQGT      AX, CX
	VMOVD        CX, X1
	VPBROADCASTD X1, Y1
	VPMOVZXBD    counting<>(SB), Y2
	VPADDD       Y2, Y1, Y1
	VPBROADCASTD row_first(DI), Y0
	CMPB         row_alongAxis(DI), $0
	JEQ          anywhere
	VPBROADCASTD row_stride(DI), Y2
	VPMULLD      Y2, Y1, Y1
	VPADDD       Y1, Y0, Y0
	VBROADCASTSS row_weights(DI), Y11
	VBROADCASTSS (row_weights+4)(DI), Y12
	JMP          check

anywhere:
	VEXTRACTI128 $1, Y1, X2
	VCVTDQ2PD    X1, Y1
	VCVTDQ2PD    X2, Y2
	AXIS(0, Y11)
	AXIS(1, Y12)
	AXIS(2, Y13)

check:
	VPBROADCASTD row_low(DI), Y1
	VPBROADCASTD row_high(DI), Y2
	VPCMPGTD     Y0, Y1, Y1
	VPCMPGTD     Y2, Y0, Y2
	VPOR         Y1, Y2, Y1
	VPTEST       Y1, Y1
	JNZ          done
	VEXTRACTI128 $1, Y0, X1
	VMOVQ        X0, R8
	VPEXTRQ      $1, X0, R10
	VMOVQ        X1, R12
	VPEXTRQ      $1, X1, R14
	TWO_OFFSETS(R8, R9)
	TWO_OFFSETS(R10, R11)
	TWO_OFFSETS(R12, R13)
	TWO_OFFSETS(R14, BX)
	PREFETCH(TWO)
	CMPB         row_close(DI), $0
	JNE          load
	PREFETCH(OTHER_SIX)

load:
	CMPB         row_paired(DI), $0
	JNE          paired
	CMPL         row_mask(DI), $0
	JNE          integers
	CMPB         row_double(DI), $0
	JNE          doubles
	CELL(SINGLES)
	JMP          rescale

doubles:
	CELL(DOUBLES)
	JMP rescale

paired:
	PAIR(0)
	PAIR(1)
	PAIR(2)
	PAIR(3)
	CELL(STACKED)
	JMP rescale

integers:
	CELL(INTEGERS)

rescale:
	VSUBPS       Y0, Y0, Y1
	VCMPPS       $3, Y1, Y1, Y1 // unordered: the value is not finite
	VBROADCASTSS row_slope(DI), Y2
	VBROADCASTSS row_intercept(DI), Y3
	VBROADCASTSS row_outside(DI), Y4
	VMULPS       Y2, Y0, Y0
	VADDPS       Y3, Y0, Y0
	VBLENDVPS    Y1, Y4, Y0, Y0
	MOVQ         dst_base+0(FP), AX
	VMOVUPS      Y0, (AX)(CX*4)
	ADDQ         $8, CX
	CMPQ         CX, dst_len+8(FP)
	JLT          block

done:
	MOVQ CX, ret+48(FP)
	VZEROUPPER
	RET
