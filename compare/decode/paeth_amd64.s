//go:build !purego

#include "textflag.h"

// The channels of one pixel are in 16-bit lanes. The selection is that of predictPaeth.
#define LEFT X0
#define UP X1
#define CORNER X2
#define RESIDUAL X3
#define THRESHOLD X4
#define LOW X5
#define HIGH X6
#define MASK X7
#define ZERO X8

// WIDEN spreads the four low bytes of a register over its lanes.
#define WIDEN(register) PUNPCKLBW ZERO, register

// SELECT sets each lane of mask to that of ifSet or, where it is zero, ifClear. It overwrites ifSet.
#define SELECT(mask, ifSet, ifClear) \
	PAND  mask, ifSet   \
	PANDN ifClear, mask \
	POR   ifSet, mask

// func reversePaeth(span *raster.Span, residuals *spanResiduals, around neighbors, format pixelFormat)
TEXT ·reversePaeth(SB), NOSPLIT, $0-48
	MOVQ span+0(FP), DI
	MOVQ residuals+8(FP), SI
	MOVQ around_above+16(FP), DX
	MOVQ format_bytesPerPixel+32(FP), R8
	MOVL format_alpha+40(FP), R9
	PXOR ZERO, ZERO
	MOVSS around_left+24(FP), LEFT
	MOVSS around_corner+28(FP), CORNER
	WIDEN(LEFT)
	WIDEN(CORNER)
	XORL CX, CX

loop:
	MOVSS (DX)(CX*4), UP
	MOVSS (SI), RESIDUAL
	WIDEN(UP)
	WIDEN(RESIDUAL)

	// THRESHOLD = 3*corner - up - left
	MOVO   CORNER, THRESHOLD
	PADDW  CORNER, THRESHOLD
	PADDW  CORNER, THRESHOLD
	PSUBW  UP, THRESHOLD
	PSUBW  LEFT, THRESHOLD
	MOVO   LEFT, LOW
	MOVO   LEFT, HIGH
	PMINSW UP, LOW
	PMAXSW UP, HIGH

	// prediction = THRESHOLD > LOW ? (HIGH > THRESHOLD ? CORNER : LOW) : HIGH
	MOVO    HIGH, MASK
	PCMPGTW THRESHOLD, MASK
	PCMPGTW LOW, THRESHOLD
	SELECT(MASK, CORNER, LOW)
	SELECT(THRESHOLD, MASK, HIGH)
	PADDB   RESIDUAL, THRESHOLD
	MOVO    THRESHOLD, LEFT
	MOVO    UP, CORNER

	PACKUSWB THRESHOLD, THRESHOLD
	MOVL     THRESHOLD, AX
	ORL      R9, AX
	MOVL     AX, (DI)(CX*4)
	ADDQ     R8, SI
	INCQ     CX
	CMPQ     CX, $32
	JNE      loop
	RET
