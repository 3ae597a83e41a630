//go:build !purego

// classify, decodeRegular, golomb and update for lossless coding, with no branch
// that depends on the noise in a picture. AX, BX, CX, DX and R15 are scratch,
// as are SIGN and GUESS once a sample is stored.

#include "go_asm.h"
#include "textflag.h"

#define M     DI  // the model
#define ABOVE SI
#define X     R8
#define LEFT  R9  // the sample before X
#define AT    R10
#define SLOPE R11 // the region of the gradient above X, which the last sample found
#define SIGN  R12 // -1 or 0
#define CTX   R13 // four times the number of the context
#define GUESS R14 // the prediction

#define MAXVALUE (model_params+preset_maxValue)(M)
#define STAT(field) (model_regular+field)(M)(CTX*8)
#define REGION(gradient) (model_regions+const_level)(M)(gradient*1)

// func stretchBMI(m *model, above, line *uint16, x, zeros int, data *byte, at *uint, stop int) int
TEXT ·stretchBMI(SB), NOSPLIT, $0-72
	MOVQ    m+0(FP), M
	MOVQ    above+8(FP), ABOVE
	MOVQ    x+24(FP), X
	MOVQ    at+48(FP), AX
	MOVQ    (AX), AT
	MOVQ    line+16(FP), AX
	MOVWLZX -2(AX)(X*2), LEFT
	MOVWLZX (ABOVE)(X*2), BX
	MOVWLZX -2(ABOVE)(X*2), CX
	SUBQ    CX, BX
	MOVBQSX REGION(BX), SLOPE

	PCALIGN $32

sample:
	// Find the context.
	MOVWLZX -2(ABOVE)(X*2), CX
	MOVWLZX (ABOVE)(X*2), BX
	MOVWLZX 2(ABOVE)(X*2), DX
	SUBQ    BX, DX
	MOVBQSX REGION(DX), DX
	LEAQ    (DX)(DX*8), AX
	ADDQ    SLOPE, AX
	LEAQ    (AX)(AX*8), AX
	MOVQ    DX, SLOPE
	SUBQ    LEFT, CX
	MOVBQSX REGION(CX), SIGN
	MOVQ    AX, CTX
	NEGQ    CTX
	SUBQ    SIGN, CTX
	ADDQ    AX, SIGN
	JEQ     done
	CMOVQGT SIGN, CTX
	SARQ    $63, SIGN

	// Predict.
	MOVL    BX, GUESS
	SUBL    CX, GUESS
	MOVL    BX, AX
	CMPL    LEFT, BX
	CMOVLLT LEFT, AX
	CMOVLGT LEFT, BX
	CMPL    GUESS, AX
	CMOVLLT AX, GUESS
	CMPL    GUESS, BX
	CMOVLGT BX, GUESS
	MOVL    STAT(context_c), AX
	XORL    SIGN, AX
	SUBL    SIGN, GUESS
	ADDL    AX, GUESS
	CMPL    GUESS, MAXVALUE
	JHI     clamp

clamped:
	// Read the mapped error into AX.
	CMPQ    AT, stop+56(FP)
	JCC     done
	MOVQ    AT, AX
	SHRQ    $3, AX
	ADDQ    data+40(FP), AX
	MOVBEQ  (AX), AX
	MOVL    AT, CX
	ANDL    $7, CX
	SHLXQ   CX, AX, AX
	LZCNTQ  AX, DX
	CMPQ    DX, zeros+32(FP)
	JCC     done
	MOVL    STAT(context_k), CX
	SHLXQ   DX, AX, AX
	LEAQ    -1(DX), BX
	SHLXQ   CX, BX, BX
	MOVL    CX, R15
	NOTL    R15
	SHRXQ   R15, AX, AX
	ADDQ    BX, AX
	CMPQ    AX, model_span(M)
	JHI     done
	ADDQ    DX, AT
	LEAQ    1(AT)(CX*1), AT

	// Unmap it, inverted if k == 0 and 2b <= -n, and store the sample.
	MOVL  STAT(context_b), BX
	MOVL  STAT(context_n), DX
	LEAL  -1(DX)(BX*2), R15
	DECL  CX
	ANDL  CX, R15
	SARL  $31, R15
	RORXL $1, AX, CX
	SARL  $31, CX
	SHRL  $1, AX
	SUBL  SIGN, GUESS
	XORL  R15, SIGN
	XORL  AX, SIGN
	XORL  CX, SIGN
	LEAL  (GUESS)(SIGN*1), LEFT
	ANDL  MAXVALUE, LEFT
	MOVQ  line+16(FP), SIGN
	MOVW  LEFT, (SIGN)(X*2)

	// Count the error: a is in AX, b in BX and n in DX.
	XORL R15, CX
	MOVL AX, R15
	XORL CX, R15
	ADDL R15, BX
	SUBL CX, AX
	ADDQ STAT(context_a), AX
	CMPL DX, (model_params+preset_reset)(M)
	JEQ  halve

halved:
	MOVL    DX, R15
	NEGL    R15                // 1-n, once n is counted
	INCL    DX
	MOVQ    AX, STAT(context_a)
	MOVL    DX, STAT(context_n)
	XORL    GUESS, GUESS
	LZCNTQ  DX, CX
	LZCNTQ  AX, SIGN
	SUBL    SIGN, CX
	CMOVLLT GUESS, CX
	SHLXQ   CX, DX, SIGN
	CMPQ    SIGN, AX
	ADCL    $0, CX
	MOVL    CX, STAT(context_k)

	// Move the bias.
	MOVL    STAT(context_c), CX
	LEAL    (BX)(DX*1), AX
	CMPL    AX, R15
	CMOVLLT R15, AX            // max(b+n, 1-n)
	MOVL    BX, SIGN
	SUBL    DX, SIGN
	CMOVLGT GUESS, SIGN        // min(b-n, 0)
	TESTL   BX, BX
	SETGT   GUESS
	CMOVLLE BX, SIGN
	ADDL    GUESS, CX
	LEAL    -1(CX), DX
	CMPL    BX, R15
	CMOVLLT AX, SIGN
	CMOVLLT DX, CX
	MOVL    SIGN, STAT(context_b)
	MOVBLSX CX, DX
	CMPL    CX, DX
	JNE     next
	MOVL    CX, STAT(context_c)

next:
	INCQ X
	JNE  sample

done:
	MOVQ at+48(FP), AX
	MOVQ AT, (AX)
	MOVQ X, ret+64(FP)
	RET

clamp:
	SARL $31, GUESS
	NOTL GUESS
	ANDL MAXVALUE, GUESS
	JMP  clamped

halve:
	SHRQ $1, AX
	SARL $1, BX
	SHRL $1, DX
	JMP  halved
