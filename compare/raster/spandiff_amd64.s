//go:build !purego

#include "textflag.h"

// EXCESS sets result to the amount by which each channel's absolute difference exceeds its byte in X7,
// for the four pixels at offset in SI and DI.
#define EXCESS(offset, result) \
	MOVOU   offset(SI), result \
	MOVOU   offset(DI), X5     \
	MOVO    result, X6         \
	PSUBUSB X5, result         \
	PSUBUSB X6, X5             \
	POR     X5, result         \
	PSUBUSB X7, result

// MATCH sets each of four pixels in result to all ones if it has no excess. X4 is zero.
#define MATCH(offset, result) \
	EXCESS(offset, result) \
	PCMPEQL X4, result

// MATCH_BITS sets a bit of result for each of the 16 pixels at offset that has no excess.
#define MATCH_BITS(offset, result) \
	MATCH(offset, X0)      \
	MATCH((offset+16), X1) \
	MATCH((offset+32), X2) \
	MATCH((offset+48), X3) \
	PACKSSLW X1, X0        \
	PACKSSLW X3, X2        \
	PACKSSWB X2, X0        \
	PMOVMSKB X0, result

// func findDifferences(a, b *Span, tolerance uint8) uint32
TEXT ·findDifferences(SB), NOSPLIT, $0-28
	MOVQ    a+0(FP), SI
	MOVQ    b+8(FP), DI
	MOVBLZX tolerance+16(FP), AX
	IMULL   $0x01010101, AX
	MOVL    AX, X7
	PSHUFD  $0, X7, X7
	PXOR    X4, X4
	MATCH_BITS(0, AX)
	MATCH_BITS(64, BX)
	SHLL    $16, BX
	ORL     BX, AX
	NOTL    AX
	MOVL    AX, ret+24(FP)
	RET

// ADD_EXCESS adds the excess of the eight pixels at offset to the two halves of X0. X4 is zero.
#define ADD_EXCESS(offset) \
	EXCESS(offset, X1)      \
	EXCESS((offset+16), X2) \
	PSRLL  $8, X2           \
	POR    X2, X1           \
	PSADBW X4, X1           \
	PADDQ  X1, X0

// func sumGreenDifferences(a, b *Span, tolerance uint8) int
TEXT ·sumGreenDifferences(SB), NOSPLIT, $0-32
	MOVQ    a+0(FP), SI
	MOVQ    b+8(FP), DI
	MOVBLZX tolerance+16(FP), AX
	SHLL    $8, AX
	ORL     $0xFFFF00FF, AX // the other channels tolerate any difference
	MOVL    AX, X7
	PSHUFD  $0, X7, X7
	PXOR    X4, X4
	PXOR    X0, X0
	ADD_EXCESS(0)
	ADD_EXCESS(32)
	ADD_EXCESS(64)
	ADD_EXCESS(96)
	PSHUFD  $0xEE, X0, X1
	PADDQ   X1, X0
	MOVQ    X0, ret+24(FP)
	RET
