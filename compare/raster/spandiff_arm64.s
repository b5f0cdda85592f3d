//go:build !purego

#include "textflag.h"

// LOAD_CHANNELS reads the next 16 pixels, one channel to a register: from R0 into V0 to V3, and from R1 into V4 to V7.
#define LOAD_CHANNELS \
	VLD4.P 64(R0), [V0.B16, V1.B16, V2.B16, V3.B16] \
	VLD4.P 64(R1), [V4.B16, V5.B16, V6.B16, V7.B16]

// EXCESS sets x to the amount by which its absolute difference from y exceeds V16.
#define EXCESS(x, y) \
	VUMIN x, y, V17.B16  \
	VUMAX x, y, x        \
	VSUB  V17.B16, x, x  \
	VUMAX V16.B16, x, x  \
	VSUB  V16.B16, x, x

// EXCESS_BITS sets a byte of result to its bit in V18 for each of the next 16 pixels that has an excess.
#define EXCESS_BITS(result) \
	LOAD_CHANNELS                  \
	EXCESS(V0.B16, V4.B16)         \
	EXCESS(V1.B16, V5.B16)         \
	EXCESS(V2.B16, V6.B16)         \
	EXCESS(V3.B16, V7.B16)         \
	VORR   V1.B16, V0.B16, V0.B16  \
	VORR   V3.B16, V2.B16, V2.B16  \
	VORR   V2.B16, V0.B16, V0.B16  \
	VCMTST V0.B16, V0.B16, V0.B16  \
	VAND   V18.B16, V0.B16, result

// func findDifferences(a, b *Span, tolerance uint8) uint32
TEXT ·findDifferences(SB), NOSPLIT, $0-28
	MOVD  a+0(FP), R0
	MOVD  b+8(FP), R1
	MOVBU tolerance+16(FP), R2
	VDUP  R2, V16.B16
	MOVD  $0x8040201008040201, R2
	VDUP  R2, V18.D2
	EXCESS_BITS(V20.B16)
	EXCESS_BITS(V21.B16)

	// Three pairwise additions collect each eight bytes into one.
	VADDP V21.B16, V20.B16, V0.B16
	VADDP V0.B16, V0.B16, V0.B16
	VADDP V0.B16, V0.B16, V0.B16
	VMOV  V0.S[0], R0
	MOVW  R0, ret+24(FP)
	RET

// SUM_GREEN_EXCESS sets result to the total excess in green of the next 16 pixels.
#define SUM_GREEN_EXCESS(result) \
	LOAD_CHANNELS          \
	EXCESS(V1.B16, V5.B16) \
	VUADDLV V1.B16, V1     \
	VMOV    V1.H[0], result

// func sumGreenDifferences(a, b *Span, tolerance uint8) int
TEXT ·sumGreenDifferences(SB), NOSPLIT, $0-32
	MOVD  a+0(FP), R0
	MOVD  b+8(FP), R1
	MOVBU tolerance+16(FP), R2
	VDUP  R2, V16.B16
	SUM_GREEN_EXCESS(R2)
	SUM_GREEN_EXCESS(R3)
	ADD   R3, R2
	MOVD  R2, ret+24(FP)
	RET
