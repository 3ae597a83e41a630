//go:build !purego

#include "textflag.h"

// Each loop runs at least once, over a whole number of groups.

// func convolveAVX(dst []float32, middle *float32, stride int, kernel []float32)
TEXT ·convolveAVX(SB), NOSPLIT, $0-64
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         middle+24(FP), SI
	MOVQ         stride+32(FP), DX
	MOVQ         kernel_base+40(FP), R8
	MOVQ         kernel_len+48(FP), R9
	SHLQ         $2, DX
	VBROADCASTSS (R8), Y0

sixteen:
	VMULPS (SI), Y0, Y1
	VMULPS 32(SI), Y0, Y2
	MOVQ   SI, R10 // steps back
	MOVQ   SI, R11 // steps on
	MOVQ   $1, AX
	JMP    test

pair:
	SUBQ         DX, R10
	ADDQ         DX, R11
	VBROADCASTSS (R8)(AX*4), Y3
	VMOVUPS      (R10), Y4
	VMOVUPS      32(R10), Y5
	VADDPS       (R11), Y4, Y4
	VADDPS       32(R11), Y5, Y5
	VMULPS       Y3, Y4, Y4
	VMULPS       Y3, Y5, Y5
	VADDPS       Y4, Y1, Y1
	VADDPS       Y5, Y2, Y2
	INCQ         AX

test:
	CMPQ    AX, R9
	JLT     pair
	VMOVUPS Y1, (DI)
	VMOVUPS Y2, 32(DI)
	ADDQ    $64, SI
	ADDQ    $64, DI
	SUBQ    $16, CX
	JNZ     sixteen
	VZEROUPPER
	RET

// func betweenAVX(dst []uint64, values []float32, low, high float32)
TEXT ·betweenAVX(SB), NOSPLIT, $0-56
	MOVQ         dst_base+0(FP), DI
	MOVQ         values_base+24(FP), SI
	MOVQ         values_len+32(FP), CX
	VBROADCASTSS low+48(FP), Y0
	VBROADCASTSS high+52(FP), Y1

eight:
	VMOVUPS   (SI), Y2
	VCMPPS    $0x1e, Y0, Y2, Y3 // greater, and not NaN
	VCMPPS    $0x12, Y1, Y2, Y4 // less or equal
	VANDPS    Y3, Y4, Y4
	VMOVMSKPS Y4, AX
	MOVB      AX, (DI)
	ADDQ      $32, SI
	INCQ      DI
	SUBQ      $8, CX
	JNZ       eight
	VZEROUPPER
	RET

// func unionAVX(dst, src []uint64)
TEXT ·unionAVX(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ src_base+24(FP), SI

four:
	VMOVUPS (SI), Y0
	VORPS   (DI), Y0, Y0
	VMOVUPS Y0, (DI)
	ADDQ    $32, SI
	ADDQ    $32, DI
	SUBQ    $4, CX
	JNZ     four
	VZEROUPPER
	RET

// func rescaleAVX(dst, src []float32, offset, gain, low, high float32)
TEXT ·rescaleAVX(SB), NOSPLIT, $0-64
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         src_base+24(FP), SI
	VBROADCASTSS offset+48(FP), Y0
	VBROADCASTSS gain+52(FP), Y1
	VBROADCASTSS low+56(FP), Y2
	VBROADCASTSS high+60(FP), Y3

eight:
	VADDPS  (SI), Y0, Y4
	VMULPS  Y1, Y4, Y4
	VMAXPS  Y2, Y4, Y4 // low, for NaN
	VMINPS  Y3, Y4, Y4
	VMOVUPS Y4, (DI)
	ADDQ    $32, SI
	ADDQ    $32, DI
	SUBQ    $8, CX
	JNZ     eight
	VZEROUPPER
	RET
