//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define GROUPS DI
#define ROW    R8
#define X      R9
#define AT     R10
#define LEFT   R11
#define BITS   R12 // from AT: at least 31, and a group has at most 26
#define WINDOW R13

#define GROUP(field) (field)(GROUPS)(BX*8)

#define PEEK(out) \
	MOVQ   AT, AX;            \
	SHRQ   $3, AX;            \
	MOVBEQ (SI)(AX*1), out;   \
	MOVL   AT, AX;            \
	ANDL   $7, AX;            \
	SHLXQ  AX, out, out

// func readBMI(gs *groups, row *uint16, x, stop int, data *byte, at *uint, lastBit int, left uint16) (end int, last uint16)
TEXT ·readBMI(SB), NOSPLIT, $0-74
	MOVQ    gs+0(FP), GROUPS
	MOVQ    row+8(FP), ROW
	MOVQ    x+16(FP), X
	MOVQ    data+32(FP), SI
	MOVQ    at+40(FP), R14
	MOVQ    (R14), AT
	MOVWLZX left+56(FP), LEFT
	PEEK(BITS)
	PCALIGN $32

group:
	// The window is loaded before the group's length is known, so that neither waits for the other.
	MOVQ    BITS, BX
	SHRQ    $(64-const_groupBits), BX
	PEEK(WINDOW)
	MOVBLZX GROUP(group_length), CX
	TESTL   CX, CX
	JZ      done
	ADDQ    CX, AT
	MOVQ    BITS, DX
	SHLXQ   CX, WINDOW, BITS
	NEGL    CX
	SHRXQ   CX, DX, DX
	MOVWLZX GROUP(group_sums), AX
	ADDL    LEFT, AX
	MOVW    AX, (ROW)(X*2)
	MOVWLZX GROUP(group_sums+2), AX
	ADDL    LEFT, AX
	MOVW    AX, 2(ROW)(X*2)
	MOVWLZX GROUP(group_total), AX
	ADDL    DX, AX
	ADDL    AX, LEFT
	MOVBLZX GROUP(group_count), AX
	ADDQ    AX, X
	MOVW    LEFT, -2(ROW)(X*2)
	CMPQ    AT, lastBit+48(FP)
	JGT     done
	CMPQ    X, stop+24(FP)
	JLT     group

done:
	MOVQ AT, (R14)
	MOVQ X, end+64(FP)
	MOVW LEFT, last+72(FP)
	RET
