//go:build !purego

#include "textflag.h"

// func subtract(a []byte, b *byte)
TEXT ·subtract(SB), NOSPLIT, $0-32
	MOVQ a_base+0(FP), DI
	MOVQ a_len+8(FP), CX
	MOVQ b+24(FP), SI
	XORL AX, AX

block:
	VMOVDQU (DI)(AX*1), Y0
	VPSUBB  (SI)(AX*1), Y0, Y0
	VMOVDQU Y0, (DI)(AX*1)
	ADDQ    $32, AX
	CMPQ    AX, CX
	JLT     block
	VZEROUPPER
	RET

// The bytes from 32 down to 1.
DATA countdown<>+0(SB)/8, $0x191a1b1c1d1e1f20
DATA countdown<>+8(SB)/8, $0x1112131415161718
DATA countdown<>+16(SB)/8, $0x090a0b0c0d0e0f10
DATA countdown<>+24(SB)/8, $0x0102030405060708
GLOBL countdown<>(SB), RODATA, $32

// func sums(data []byte) (plain, weighted uint32)
TEXT ·sums(SB), NOSPLIT, $0-32
	MOVQ     data_base+0(FP), SI
	MOVQ     data_len+8(FP), CX
	VPXOR    Y0, Y0, Y0          // the plain sum
	VPXOR    Y1, Y1, Y1          // weighted within each block
	VPXOR    Y2, Y2, Y2          // the plain sums before each block
	VPXOR    Y5, Y5, Y5
	VPCMPEQW Y6, Y6, Y6
	VPSRLW   $15, Y6, Y6

block:
	VMOVDQU    (SI), Y3
	VPADDD     Y0, Y2, Y2
	VPSADBW    Y5, Y3, Y4
	VPADDD     Y4, Y0, Y0
	VPMADDUBSW countdown<>(SB), Y3, Y3
	VPMADDWD   Y6, Y3, Y3
	VPADDD     Y3, Y1, Y1
	ADDQ       $32, SI
	SUBQ       $32, CX
	JNZ        block

	VPSLLD       $5, Y2, Y2
	VPADDD       Y2, Y1, Y1
	VPHADDD      Y1, Y0, Y0
	VPHADDD      Y0, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VMOVD        X0, AX
	VPEXTRD      $1, X0, BX
	MOVL         AX, plain+24(FP)
	MOVL         BX, weighted+28(FP)
	VZEROUPPER
	RET

// MIX takes values in the low halves of the 32-bit lanes of a and b, and leaves
// their mix in the high halves of b.
#define MIX(a, b) \
	VPSUBD  a, b, b;   \
	VPMULLD Y4, b, b;  \
	VPSLLD  $16, a, a; \
	VPADDD  Y7, a, a;  \
	VPADDD  a, b, b

// func mix16(dst []byte, a, b *byte, weight, flip uint32)
TEXT ·mix16(SB), NOSPLIT, $0-48
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         a+24(FP), SI
	MOVQ         b+32(FP), DX
	VBROADCASTSS weight+40(FP), Y4
	VBROADCASTSS flip+44(FP), Y5
	VPCMPEQD     Y6, Y6, Y6
	VPSRLD       $16, Y6, Y6
	VPSLLW       $15, Y6, Y7       // a half
	XORL         AX, AX

block:
	VPXOR    (SI)(AX*1), Y5, Y0
	VPXOR    (DX)(AX*1), Y5, Y1
	VPSRLD   $16, Y0, Y2
	VPSRLD   $16, Y1, Y3
	VPAND    Y6, Y0, Y0
	VPAND    Y6, Y1, Y1
	MIX(Y0, Y1)
	MIX(Y2, Y3)
	VPSRLD   $16, Y1, Y1
	VPBLENDW $0xaa, Y3, Y1, Y1
	VPXOR    Y5, Y1, Y1
	VMOVDQU  Y1, (DI)(AX*1)
	ADDQ     $32, AX
	CMPQ     AX, CX
	JLT      block
	VZEROUPPER
	RET

// func field16(data []byte, left, right, mask int)
TEXT ·field16(SB), NOSPLIT, $0-48
	MOVQ         data_base+0(FP), DI
	MOVQ         data_len+8(FP), CX
	VMOVQ        left+24(FP), X1
	VMOVQ        right+32(FP), X2
	VMOVQ        mask+40(FP), X3
	VPBROADCASTW X3, Y3

block:
	VMOVDQU (DI), Y0
	VPSLLW  X1, Y0, Y0
	VPSRAW  X2, Y0, Y0
	VPAND   Y3, Y0, Y0
	VMOVDQU Y0, (DI)
	ADDQ    $32, DI
	SUBQ    $32, CX
	JNZ     block
	VZEROUPPER
	RET
