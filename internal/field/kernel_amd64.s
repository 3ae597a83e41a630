//go:build !purego

#include "textflag.h"

// Every amd64 processor has SSE. Both loops take four values at a time, then one.

// func scaleSSE(dst, src []float32, weight float32)
TEXT ·scaleSSE(SB), NOSPLIT, $0-52
	MOVQ   dst_base+0(FP), DI
	MOVQ   dst_len+8(FP), CX
	MOVQ   src_base+24(FP), SI
	MOVSS  weight+48(FP), X0
	SHUFPS $0, X0, X0
	XORQ   AX, AX
	MOVQ   CX, BX
	ANDQ   $-4, BX
	JZ     rest

four:
	MOVUPS (SI)(AX*4), X1
	MULPS  X0, X1
	MOVUPS X1, (DI)(AX*4)
	ADDQ   $4, AX
	CMPQ   AX, BX
	JLT    four

rest:
	CMPQ  AX, CX
	JGE   done
	MOVSS (SI)(AX*4), X1
	MULSS X0, X1
	MOVSS X1, (DI)(AX*4)
	INCQ  AX
	JMP   rest

done:
	RET

// func addPairSSE(dst, a, b []float32, weight float32)
TEXT ·addPairSSE(SB), NOSPLIT, $0-76
	MOVQ   dst_base+0(FP), DI
	MOVQ   dst_len+8(FP), CX
	MOVQ   a_base+24(FP), SI
	MOVQ   b_base+48(FP), DX
	MOVSS  weight+72(FP), X0
	SHUFPS $0, X0, X0
	XORQ   AX, AX
	MOVQ   CX, BX
	ANDQ   $-4, BX
	JZ     rest

four:
	MOVUPS (SI)(AX*4), X1
	MOVUPS (DX)(AX*4), X2
	MOVUPS (DI)(AX*4), X3
	ADDPS  X2, X1
	MULPS  X0, X1
	ADDPS  X3, X1
	MOVUPS X1, (DI)(AX*4)
	ADDQ   $4, AX
	CMPQ   AX, BX
	JLT    four

rest:
	CMPQ  AX, CX
	JGE   done
	MOVSS (SI)(AX*4), X1
	ADDSS (DX)(AX*4), X1
	MULSS X0, X1
	ADDSS (DI)(AX*4), X1
	MOVSS X1, (DI)(AX*4)
	INCQ  AX
	JMP   rest

done:
	RET
