//go:build !purego

// The coding passes of passes.go and the MQ decoder of mq.go, step for step.
// AX, BX, CX, DX, R14 and R15 are scratch.

#include "go_asm.h"
#include "textflag.h"

#define D     DI  // the blockDecoder
#define COL   SI  // the current column
#define A     R8
#define C     R9
#define AHEAD R10
#define FLAGS R11
#define TODO  R12
#define SHIFT R13

#define MQ(field) (blockDecoder_mq+field)(D)

// BEGIN loads the registers and finds the end of the stripe.
#define BEGIN \
	MOVQ   MQ(mqDecoder_a), A         \
	MOVQ   MQ(mqDecoder_c), C         \
	MOVQ   MQ(mqDecoder_ahead), AHEAD \
	MOVQ   blockDecoder_width(D), AX  \
	IMUL3Q $column__size, AX, AX      \
	LEAQ   (COL)(AX*1), BX            \
	MOVQ   BX, end-8(SP)              \
	ADDQ   $(2*column__size), AX      \
	MOVQ   AX, stride-16(SP)

// NEXT goes on to the next column, or saves the registers after the last.
#define NEXT(loop) \
	ADDQ $column__size, COL \
	CMPQ COL, end-8(SP)     \
	JCS  loop               \
	MOVQ A, MQ(mqDecoder_a) \
	MOVQ C, MQ(mqDecoder_c) \
	MOVQ AHEAD, MQ(mqDecoder_ahead)

// DECODE leaves in bit 0 of CX the next decision in context BX.
#define DECODE(filled) \
	MOVQ    MQ(mqDecoder_contexts)(BX*8), AX \
	MOVQ    AX, DX                           \
	ANDQ    $-512, DX                        \
	SUBQ    DX, A                            \
	XORL    CX, CX                           \
	CMPQ    A, DX                            \
	ADCL    AX, CX                           \
	MOVQ    C, R14                           \
	SUBQ    DX, C                            \
	CMOVQCS R14, C                           \
	CMOVQCS DX, A                            \
	ADCL    $0, CX                           \
	LEAQ    ·mqNext(SB), R14                 \
	MOVWLZX AX, R15                          \
	MOVQ    (R14)(R15*8), DX                 \
	MOVQ    16(R14)(R15*8), R15              \
	LZCNTQ  A, R14                           \
	CMOVQEQ AX, DX                           \
	XORL    CX, AX                           \
	TESTL   $1, AX                           \
	CMOVQNE R15, DX                          \
	MOVQ    DX, MQ(mqDecoder_contexts)(BX*8) \
	SHLXQ   R14, A, A                        \
	SHLXQ   R14, C, C                        \
	SUBQ    R14, AHEAD                       \
	JGE     filled                           \
	CALL    fill<>(SB)                       \
filled:

// TAKE_ROW removes the first row from TODO. SHIFT is three times its number.
#define TAKE_ROW \
	TZCNTL TODO, SHIFT \
	BLSRL  TODO, TODO

// SIGNIFICANCE leaves in bit 0 of CX whether the row becomes significant.
#define SIGNIFICANCE(filled) \
	SHRXL   SHIFT, FLAGS, BX                 \
	ANDL    $511, BX                         \
	MOVQ    blockDecoder_significance(D), AX \
	MOVBLZX (AX)(BX*1), BX                   \
	DECODE(filled)

// SIGN decodes the sign of a newly significant row and records it.
#define SIGN(filled, half) \
	SHRXQ   SHIFT, FLAGS, AX                    \
	RORXQ   $(const_negativeShift+1), AX, BX    \
	ANDL    $0xAA, AX                           \
	ANDL    $0x55, BX                           \
	ORL     AX, BX                              \
	LEAQ    ·signContexts(SB), AX               \
	MOVBLZX (AX)(BX*1), BX                      \
	MOVL    BX, context-24(SP)                  \
	ANDL    $31, BX                             \
	DECODE(filled)                              \
	MOVL    context-24(SP), AX                  \
	SHRL    $7, AX                              \
	XORL    AX, CX                              \
	ANDL    $1, CX                              \
	SHLQ    $(const_negativeShift+4), CX        \
	ORQ     $const_firstRow, CX                 \
	SHLXQ   SHIFT, CX, CX                       \
	ORQ     CX, FLAGS                           \
	LEAL    3(SHIFT), AX                        \
	ANDL    $12, AX                             \
	IMUL3L  $3, half, DX                        \
	MOVL    DX, column_magnitudes(COL)(AX*1)

// SPREAD marks the rows in AX as seen from a column to either side of at.
#define SPREAD(at) \
	LEAQ  (AX)(AX*1), CX          \
	RORXQ $1, AX, DX              \
	ORQ   CX, -column__size(at)   \
	ORQ   DX, column__size(at)

#define ANNOUNCE \
	MOVQ $(const_ownRows*const_withSign), AX \
	ANDQ FLAGS, AX                           \
	SPREAD(COL)                              \
	MOVQ COL, BX                             \
	SUBQ stride-16(SP), BX                   \
	ANDQ blockDecoder_seenAbove(D), AX       \
	SHLQ $12, AX                             \
	ORQ  AX, (BX)                            \
	SPREAD(BX)                               \
	MOVQ COL, BX                             \
	ADDQ stride-16(SP), BX                   \
	MOVQ $(const_lastRow*const_withSign), AX \
	ANDQ FLAGS, AX                           \
	SHRQ $12, AX                             \
	ORQ  AX, (BX)                            \
	SPREAD(BX)

// NEIGHBOURED leaves neighboured(FLAGS) in AX.
#define NEIGHBOURED \
	LEAL  (FLAGS)(FLAGS*1), AX \
	RORXL $1, FLAGS, BX        \
	ORL   BX, AX               \
	MOVL  FLAGS, BX            \
	ORL   AX, BX               \
	RORXL $3, BX, CX           \
	SHLL  $3, BX               \
	ORL   CX, AX               \
	ORL   BX, AX

// fill works on the registers above, and leaves CX as it was.
TEXT fill<>(SB), NOSPLIT|NOFRAME, $0-0
	MOVQ    MQ(mqDecoder_data), R14
	MOVQ    MQ(mqDecoder_pos), R15
	MOVBLZX MQ(mqDecoder_last), AX

byte:
	CMPL    AX, $0xFF
	MOVBLZX (R14)(R15*1), AX
	JNE     advance
	CMPL    AX, $0x8F
	JHI     add
	DECQ    AHEAD

advance:
	INCQ R15

add:
	ADDQ  $8, AHEAD
	MOVL  $48, DX
	SUBL  AHEAD, DX
	SHLXQ DX, AX, DX
	ADDQ  DX, C
	CMPQ  AHEAD, $40
	JLE   byte
	MOVQ  R15, MQ(mqDecoder_pos)
	MOVB  AX, MQ(mqDecoder_last)
	RET

// func significanceBMI(d *blockDecoder, first *column, rows uint64, half uint32)
TEXT ·significanceBMI(SB), NOSPLIT, $24-28
	MOVQ d+0(FP), D
	MOVQ first+8(FP), COL
	BEGIN

column:
	MOVQ  (COL), FLAGS
	NEIGHBOURED
	ANDNL AX, FLAGS, TODO
	ANDQ  rows+16(FP), TODO
	JEQ   next
	SHRL  $4, TODO

row:
	TAKE_ROW
	MOVL  $(const_firstRow<<const_visitedShift), AX
	SHLXL SHIFT, AX, AX
	ORQ   AX, FLAGS
	SIGNIFICANCE(decided)
	TESTL $1, CX
	JEQ   insignificant
	MOVL  $(const_firstRow<<3), AX
	SHLXL SHIFT, AX, AX
	ANDQ  rows+16(FP), AX
	ANDNL AX, FLAGS, AX
	SHRL  $4, AX
	ORL   AX, TODO
	SIGN(signed, half+24(FP))

insignificant:
	TESTL TODO, TODO
	JNE   row
	MOVQ  FLAGS, (COL)
	ANNOUNCE

next:
	NEXT(column)
	RET

// func refinementBMI(d *blockDecoder, first *column, half uint32)
TEXT ·refinementBMI(SB), NOSPLIT, $16-20
	MOVQ d+0(FP), D
	MOVQ first+8(FP), COL
	BEGIN

column:
	MOVQ  (COL), FLAGS
	RORXL $const_visitedShift, FLAGS, AX
	ANDNL FLAGS, AX, TODO
	ANDL  $const_ownRows, TODO
	JEQ   next
	RORXL $(32-const_refinedShift), TODO, AX
	ORQ   FLAGS, AX
	MOVQ  AX, (COL)
	SHRL  $4, TODO

	// From here FLAGS holds each row's context, as two bits.
	NEIGHBOURED
	SHRL  $const_refinedShift, FLAGS
	ANDL  $const_ownRows, FLAGS
	ANDL  $const_ownRows, AX
	ANDNL AX, FLAGS, AX
	LEAL  (AX)(FLAGS*2), FLAGS
	SHRL  $4, FLAGS

row:
	TAKE_ROW
	SHRXL SHIFT, FLAGS, BX
	ANDL  $3, BX
	ADDL  $const_contextRefine, BX
	DECODE(decided)
	ANDL  $1, CX
	LEAL  -1(CX)(CX*1), CX
	IMULL half+16(FP), CX
	ADDL  $3, SHIFT
	ANDL  $12, SHIFT
	ADDL  CX, column_magnitudes(COL)(SHIFT*1)
	TESTL TODO, TODO
	JNE   row

next:
	NEXT(column)
	RET

// func cleanupBMI(d *blockDecoder, first *column, rows uint64, half uint32)
TEXT ·cleanupBMI(SB), NOSPLIT, $24-28
	MOVQ d+0(FP), D
	MOVQ first+8(FP), COL
	BEGIN

column:
	MOVQ  (COL), FLAGS
	RORXL $const_visitedShift, FLAGS, AX
	ORL   FLAGS, AX
	ANDQ  $~(const_ownRows<<const_visitedShift), FLAGS
	MOVQ  FLAGS, (COL)
	ANDNQ rows+16(FP), AX, TODO
	JEQ   next
	SHRL  $4, TODO
	MOVL  FLAGS, AX
	ANDL  $const_window, AX
	LEAL  -(const_ownRows>>4)(TODO), BX
	ORL   BX, AX
	JNE   row

	MOVL  $const_contextRun, BX
	DECODE(run)
	TESTL $1, CX
	JEQ   next
	MOVL  $const_contextUniform, BX
	DECODE(high)
	ANDL  $1, CX
	LEAL  (CX)(CX*1), SHIFT
	DECODE(low)
	ANDL  $1, CX
	ADDL  CX, SHIFT
	LEAL  (SHIFT)(SHIFT*2), SHIFT
	MOVL  $-2, AX
	SHLXL SHIFT, AX, AX
	ANDL  AX, TODO
	JMP   significant

row:
	TAKE_ROW
	SIGNIFICANCE(decided)
	TESTL $1, CX
	JEQ   insignificant

significant:
	SIGN(signed, half+24(FP))

insignificant:
	TESTL TODO, TODO
	JNE   row
	CMPQ  FLAGS, (COL)
	JEQ   next
	MOVQ  FLAGS, (COL)
	ANNOUNCE

next:
	NEXT(column)
	RET
