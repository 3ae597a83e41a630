//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Both kernels keep a tile's sums in registers. For each row of the panel they
// load that row, and add its product with one value of a to each row of sums.
//
//	AX  the tile          SI, DI  rows 0 and 3 of a    R8   a's stride
//	BX  the panel's row   CX      rows left            R9   where to prefetch
//	DX  start, then dst   R11     its stride           R10  the prefetch's step

#define SETUP \
	MOVQ tile_a(AX), SI; \
	MOVQ tile_aStride(AX), R8; \
	LEAQ (SI)(R8*2), DI; \
	ADDQ R8, DI; \
	MOVQ tile_b(AX), BX; \
	MOVQ tile_depth(AX), CX; \
	MOVQ tile_ahead(AX), R9; \
	MOVQ tile_aheadStep(AX), R10; \
	MOVQ tile_start(AX), DX; \
	MOVQ tile_startStride(AX), R11; \
	MOVQ tile_rows(AX), R12; \
	CMPQ R12, $5; \
	JGT  six; \
	JEQ  five; \
	CMPQ R12, $3; \
	JGT  four; \
	JEQ  three; \
	CMPQ R12, $1; \
	JGT  two

// TILE is a whole kernel for the rows that EACH applies a macro to.
#define TILE(EACH, LOAD, PANEL, ADD, STORE, loop) \
	EACH(LOAD); \
	PCALIGN $32; \
loop: \
	PANEL; \
	PREFETCHT1 (R9); \
	EACH(ADD); \
	ADDQ R10, R9; \
	ADDQ $4, SI; \
	ADDQ $4, DI; \
	DECQ CX; \
	JNZ  loop; \
	MOVQ tile_dst(AX), DX; \
	MOVQ tile_dstStride(AX), R11; \
	EACH(STORE); \
	VZEROUPPER; \
	RET

#define Z1ROW(DO)  DO((SI), Z0, Z1, Z2, Z3)
#define Z2ROWS(DO) Z1ROW(DO); DO((SI)(R8*1), Z4, Z5, Z6, Z7)
#define Z3ROWS(DO) Z2ROWS(DO); DO((SI)(R8*2), Z8, Z9, Z10, Z11)
#define Z4ROWS(DO) Z3ROWS(DO); DO((DI), Z12, Z13, Z14, Z15)
#define Z5ROWS(DO) Z4ROWS(DO); DO((DI)(R8*1), Z16, Z17, Z18, Z19)
#define Z6ROWS(DO) Z5ROWS(DO); DO((DI)(R8*2), Z20, Z21, Z22, Z23)

#define ZLOAD(a, s0, s1, s2, s3) \
	VMOVUPS (DX), s0; VMOVUPS 64(DX), s1; VMOVUPS 128(DX), s2; VMOVUPS 192(DX), s3; ADDQ R11, DX

#define ZPANEL \
	VMOVUPS (BX), Z24; VMOVUPS 64(BX), Z25; VMOVUPS 128(BX), Z26; VMOVUPS 192(BX), Z27; ADDQ $256, BX

#define ZADD(a, s0, s1, s2, s3) \
	VBROADCASTSS a, Z28; \
	VFMADD231PS Z24, Z28, s0; VFMADD231PS Z25, Z28, s1; VFMADD231PS Z26, Z28, s2; VFMADD231PS Z27, Z28, s3

#define ZSTORE(a, s0, s1, s2, s3) \
	VMOVUPS s0, (DX); VMOVUPS s1, 64(DX); VMOVUPS s2, 128(DX); VMOVUPS s3, 192(DX); ADDQ R11, DX

// func tileAVX512(t *tile)
TEXT ·tileAVX512(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	SETUP
	TILE(Z1ROW, ZLOAD, ZPANEL, ZADD, ZSTORE, loop1)
two:
	TILE(Z2ROWS, ZLOAD, ZPANEL, ZADD, ZSTORE, loop2)
three:
	TILE(Z3ROWS, ZLOAD, ZPANEL, ZADD, ZSTORE, loop3)
four:
	TILE(Z4ROWS, ZLOAD, ZPANEL, ZADD, ZSTORE, loop4)
five:
	TILE(Z5ROWS, ZLOAD, ZPANEL, ZADD, ZSTORE, loop5)
six:
	TILE(Z6ROWS, ZLOAD, ZPANEL, ZADD, ZSTORE, loop6)

#define Y1ROW(DO)  DO((SI), Y0, Y1)
#define Y2ROWS(DO) Y1ROW(DO); DO((SI)(R8*1), Y2, Y3)
#define Y3ROWS(DO) Y2ROWS(DO); DO((SI)(R8*2), Y4, Y5)
#define Y4ROWS(DO) Y3ROWS(DO); DO((DI), Y6, Y7)
#define Y5ROWS(DO) Y4ROWS(DO); DO((DI)(R8*1), Y8, Y9)
#define Y6ROWS(DO) Y5ROWS(DO); DO((DI)(R8*2), Y10, Y11)

#define YLOAD(a, s0, s1)  VMOVUPS (DX), s0; VMOVUPS 32(DX), s1; ADDQ R11, DX
#define YPANEL            VMOVUPS (BX), Y12; VMOVUPS 32(BX), Y13; ADDQ $64, BX
#define YADD(a, s0, s1)   VBROADCASTSS a, Y14; VFMADD231PS Y12, Y14, s0; VFMADD231PS Y13, Y14, s1
#define YSTORE(a, s0, s1) VMOVUPS s0, (DX); VMOVUPS s1, 32(DX); ADDQ R11, DX

// func tileAVX2(t *tile)
TEXT ·tileAVX2(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	SETUP
	TILE(Y1ROW, YLOAD, YPANEL, YADD, YSTORE, loop1)
two:
	TILE(Y2ROWS, YLOAD, YPANEL, YADD, YSTORE, loop2)
three:
	TILE(Y3ROWS, YLOAD, YPANEL, YADD, YSTORE, loop3)
four:
	TILE(Y4ROWS, YLOAD, YPANEL, YADD, YSTORE, loop4)
five:
	TILE(Y5ROWS, YLOAD, YPANEL, YADD, YSTORE, loop5)
six:
	TILE(Y6ROWS, YLOAD, YPANEL, YADD, YSTORE, loop6)
