//go:build !purego

#include "textflag.h"

// The channels of one pixel are in 16-bit lanes. The selection is that of predictPaeth.
#define LEFT V0
#define UP V1
#define CORNER V2
#define RESIDUAL V3
#define TRIPLE_CORNER V4
#define LOW V5
#define HIGH V6
#define IS_LOW V7
#define IS_HIGH V8
#define SUM V9

// WIDEN spreads the four low bytes of a register over its lanes.
#define WIDEN(register) VUXTL register.B8, register.H8

// GREATER_OR_EQUAL sets the lanes of result in which x >= y. result may be either of them.
#define GREATER_OR_EQUAL(x, y, result) \
	VUMAX x.H4, y.H4, V10.H4 \
	VCMEQ x.H4, V10.H4, result.H4

// func reversePaeth(span *raster.Span, residuals *spanResiduals, around neighbors, format pixelFormat)
TEXT ·reversePaeth(SB), NOSPLIT, $0-48
	MOVD  span+0(FP), R0
	MOVD  residuals+8(FP), R1
	MOVD  around_above+16(FP), R2
	MOVD  format_bytesPerPixel+32(FP), R3
	FMOVS format_alpha+40(FP), F11
	FMOVS around_left+24(FP), F0
	FMOVS around_corner+28(FP), F2
	WIDEN(LEFT)
	WIDEN(CORNER)
	MOVD  $32, R4

loop:
	FMOVS.P 4(R2), F1
	FMOVS   (R1), F3
	WIDEN(UP)
	WIDEN(RESIDUAL)

	VADD  CORNER.H4, CORNER.H4, TRIPLE_CORNER.H4
	VADD  CORNER.H4, TRIPLE_CORNER.H4, TRIPLE_CORNER.H4
	VADD  LEFT.H4, UP.H4, SUM.H4
	VUMIN LEFT.H4, UP.H4, LOW.H4
	VUMAX LEFT.H4, UP.H4, HIGH.H4
	VADD  SUM.H4, HIGH.H4, IS_LOW.H4
	VADD  SUM.H4, LOW.H4, IS_HIGH.H4
	GREATER_OR_EQUAL(TRIPLE_CORNER, IS_LOW, IS_LOW)
	GREATER_OR_EQUAL(IS_HIGH, TRIPLE_CORNER, IS_HIGH)

	// prediction = IS_HIGH ? HIGH : IS_LOW ? LOW : CORNER
	VBIT IS_LOW.B8, LOW.B8, CORNER.B8
	VBIT IS_HIGH.B8, HIGH.B8, CORNER.B8
	VADD RESIDUAL.B8, CORNER.B8, LEFT.B8
	VMOV UP.B8, CORNER.B8

	VUZP1   LEFT.B8, LEFT.B8, V10.B8
	VORR    V11.B8, V10.B8, V10.B8
	FMOVS.P F10, 4(R0)
	ADD     R3, R1
	SUBS    $1, R4
	BNE     loop
	RET
