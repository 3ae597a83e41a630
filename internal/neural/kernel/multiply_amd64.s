//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Both kernels keep a tile's sums in registers. For each row of the panel they
// load that row, and add its product with one value of a to each row of sums.
//
//	AX  the tile          SI, DI  rows 0 and 3 of a    R8   a's stride
//	BX  the panel's row   CX      rows left            R9   where to prefetch
//	DX  start, then dst   R11     its stride           R10  the prefetch's step

#define SETUP(rows) \
	MOVQ tile_a(AX), SI; \
	MOVQ tile_aStride(AX), R8; \
	LEAQ (SI)(R8*2), DI; \
	ADDQ R8, DI; \
	MOVQ rows(AX), BX; \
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

// STEP adds the products for one row of the panel, k rows on from BX.
#define STEP(EACH, PANEL, ADD, k) PANEL(k); PREFETCHT1 (R9); ADDQ R10, R9; EACH(ADD, (4*k))

#define ADVANCE(bytes, n) ADDQ $(bytes*n), BX; ADDQ $(4*n), SI; ADDQ $(4*n), DI

// TILE is a whole kernel for the rows that EACH applies a macro to. A row of the
// panel has the given bytes. They are taken four at a time, and then singly.
#define TILE(EACH, LOAD, PANEL, ADD, STORE, bytes, fours, ones, done) \
	EACH(LOAD, 0); \
	CMPQ CX, $4; \
	JLT  ones; \
	PCALIGN $32; \
fours: \
	STEP(EACH, PANEL, ADD, 0); \
	STEP(EACH, PANEL, ADD, 1); \
	STEP(EACH, PANEL, ADD, 2); \
	STEP(EACH, PANEL, ADD, 3); \
	ADVANCE(bytes, 4); \
	SUBQ $4, CX; \
	CMPQ CX, $4; \
	JGE  fours; \
ones: \
	DECQ CX; \
	JLT  done; \
	STEP(EACH, PANEL, ADD, 0); \
	ADVANCE(bytes, 1); \
	JMP  ones; \
done: \
	MOVQ tile_dst(AX), DX; \
	MOVQ tile_dstStride(AX), R11; \
	EACH(STORE, 0); \
	VZEROUPPER; \
	RET

#define Z1ROW(DO, at)  DO(at(SI), Z0, Z1, Z2, Z3)
#define Z2ROWS(DO, at) Z1ROW(DO, at); DO(at(SI)(R8*1), Z4, Z5, Z6, Z7)
#define Z3ROWS(DO, at) Z2ROWS(DO, at); DO(at(SI)(R8*2), Z8, Z9, Z10, Z11)
#define Z4ROWS(DO, at) Z3ROWS(DO, at); DO(at(DI), Z12, Z13, Z14, Z15)
#define Z5ROWS(DO, at) Z4ROWS(DO, at); DO(at(DI)(R8*1), Z16, Z17, Z18, Z19)
#define Z6ROWS(DO, at) Z5ROWS(DO, at); DO(at(DI)(R8*2), Z20, Z21, Z22, Z23)

#define ZLOAD(a, s0, s1, s2, s3) \
	VMOVUPS (DX), s0; VMOVUPS 64(DX), s1; VMOVUPS 128(DX), s2; VMOVUPS 192(DX), s3; ADDQ R11, DX

#define ZPANEL(k) \
	VMOVUPS (256*k)(BX), Z24; VMOVUPS (256*k+64)(BX), Z25; VMOVUPS (256*k+128)(BX), Z26; VMOVUPS (256*k+192)(BX), Z27

#define ZADD(a, s0, s1, s2, s3) \
	VBROADCASTSS a, Z28; \
	VFMADD231PS Z24, Z28, s0; VFMADD231PS Z25, Z28, s1; VFMADD231PS Z26, Z28, s2; VFMADD231PS Z27, Z28, s3

#define ZSTORE(a, s0, s1, s2, s3) \
	VMOVUPS s0, (DX); VMOVUPS s1, 64(DX); VMOVUPS s2, 128(DX); VMOVUPS s3, 192(DX); ADDQ R11, DX

// func tileAVX512(t *tile)
TEXT ·tileAVX512(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	SETUP(tile_b)
	TILE(Z1ROW, ZLOAD, ZPANEL, ZADD, ZSTORE, 256, fours1, ones1, done1)
two:
	TILE(Z2ROWS, ZLOAD, ZPANEL, ZADD, ZSTORE, 256, fours2, ones2, done2)
three:
	TILE(Z3ROWS, ZLOAD, ZPANEL, ZADD, ZSTORE, 256, fours3, ones3, done3)
four:
	TILE(Z4ROWS, ZLOAD, ZPANEL, ZADD, ZSTORE, 256, fours4, ones4, done4)
five:
	TILE(Z5ROWS, ZLOAD, ZPANEL, ZADD, ZSTORE, 256, fours5, ones5, done5)
six:
	TILE(Z6ROWS, ZLOAD, ZPANEL, ZADD, ZSTORE, 256, fours6, ones6, done6)

#define Y1ROW(DO, at)  DO(at(SI), Y0, Y1)
#define Y2ROWS(DO, at) Y1ROW(DO, at); DO(at(SI)(R8*1), Y2, Y3)
#define Y3ROWS(DO, at) Y2ROWS(DO, at); DO(at(SI)(R8*2), Y4, Y5)
#define Y4ROWS(DO, at) Y3ROWS(DO, at); DO(at(DI), Y6, Y7)
#define Y5ROWS(DO, at) Y4ROWS(DO, at); DO(at(DI)(R8*1), Y8, Y9)
#define Y6ROWS(DO, at) Y5ROWS(DO, at); DO(at(DI)(R8*2), Y10, Y11)

#define YLOAD(a, s0, s1)  VMOVUPS (DX), s0; VMOVUPS 32(DX), s1; ADDQ R11, DX
#define YPANEL(k)         VMOVUPS (64*k)(BX), Y12; VMOVUPS (64*k+32)(BX), Y13
#define YADD(a, s0, s1)   VBROADCASTSS a, Y14; VFMADD231PS Y12, Y14, s0; VFMADD231PS Y13, Y14, s1
#define YSTORE(a, s0, s1) VMOVUPS s0, (DX); VMOVUPS s1, 32(DX); ADDQ R11, DX

// func tileAVX2(t *tile)
TEXT ·tileAVX2(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	SETUP(tile_b)
	TILE(Y1ROW, YLOAD, YPANEL, YADD, YSTORE, 64, fours1, ones1, done1)
two:
	TILE(Y2ROWS, YLOAD, YPANEL, YADD, YSTORE, 64, fours2, ones2, done2)
three:
	TILE(Y3ROWS, YLOAD, YPANEL, YADD, YSTORE, 64, fours3, ones3, done3)
four:
	TILE(Y4ROWS, YLOAD, YPANEL, YADD, YSTORE, 64, fours4, ones4, done4)
five:
	TILE(Y5ROWS, YLOAD, YPANEL, YADD, YSTORE, 64, fours5, ones5, done5)
six:
	TILE(Y6ROWS, YLOAD, YPANEL, YADD, YSTORE, 64, fours6, ones6, done6)

// A convolution's kernels read each row of b where it lies. BX then walks the
// list of starts, and R13 is b. They sum products of pairs in integers.

#define ZTAPS(k) \
	MOVQ (8*k)(BX), R12; \
	VMOVUPS (R13)(R12*4), Z24; VMOVUPS 64(R13)(R12*4), Z25; VMOVUPS 128(R13)(R12*4), Z26; VMOVUPS 192(R13)(R12*4), Z27

#define YTAPS(k) MOVQ (8*k)(BX), R12; VMOVUPS (R13)(R12*4), Y12; VMOVUPS 32(R13)(R12*4), Y13

#define ZDOT(a, s0, s1, s2, s3) \
	VPBROADCASTD a, Z28; \
	VPDPWSSD Z24, Z28, s0; VPDPWSSD Z25, Z28, s1; VPDPWSSD Z26, Z28, s2; VPDPWSSD Z27, Z28, s3

#define ZFLOATS(a, s0, s1, s2, s3) \
	VCVTDQ2PS s0, s0; VCVTDQ2PS s1, s1; VCVTDQ2PS s2, s2; VCVTDQ2PS s3, s3; \
	ZSTORE(a, s0, s1, s2, s3)

#define YDOT(a, s0, s1) \
	VPBROADCASTD a, Y14; \
	VPMADDWD Y12, Y14, Y15; VPADDD Y15, s0, s0; \
	VPMADDWD Y13, Y14, Y15; VPADDD Y15, s1, s1

#define YFLOATS(a, s0, s1) VCVTDQ2PS s0, s0; VCVTDQ2PS s1, s1; YSTORE(a, s0, s1)

// func tapsAVX512(t *tile)
TEXT ·tapsAVX512(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	MOVQ tile_b(AX), R13
	SETUP(tile_starts)
	TILE(Z1ROW, ZLOAD, ZTAPS, ZDOT, ZFLOATS, 8, fours1, ones1, done1)
two:
	TILE(Z2ROWS, ZLOAD, ZTAPS, ZDOT, ZFLOATS, 8, fours2, ones2, done2)
three:
	TILE(Z3ROWS, ZLOAD, ZTAPS, ZDOT, ZFLOATS, 8, fours3, ones3, done3)
four:
	TILE(Z4ROWS, ZLOAD, ZTAPS, ZDOT, ZFLOATS, 8, fours4, ones4, done4)
five:
	TILE(Z5ROWS, ZLOAD, ZTAPS, ZDOT, ZFLOATS, 8, fours5, ones5, done5)
six:
	TILE(Z6ROWS, ZLOAD, ZTAPS, ZDOT, ZFLOATS, 8, fours6, ones6, done6)

// func tapsAVX2(t *tile)
TEXT ·tapsAVX2(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	MOVQ tile_b(AX), R13
	SETUP(tile_starts)
	TILE(Y1ROW, YLOAD, YTAPS, YDOT, YFLOATS, 8, fours1, ones1, done1)
two:
	TILE(Y2ROWS, YLOAD, YTAPS, YDOT, YFLOATS, 8, fours2, ones2, done2)
three:
	TILE(Y3ROWS, YLOAD, YTAPS, YDOT, YFLOATS, 8, fours3, ones3, done3)
four:
	TILE(Y4ROWS, YLOAD, YTAPS, YDOT, YFLOATS, 8, fours4, ones4, done4)
five:
	TILE(Y5ROWS, YLOAD, YTAPS, YDOT, YFLOATS, 8, fours5, ones5, done5)
six:
	TILE(Y6ROWS, YLOAD, YTAPS, YDOT, YFLOATS, 8, fours6, ones6, done6)
