#include "go_asm.h"
#include "textflag.h"

#define SYS_write 64
#define SYS_exit_group 94
#define STDERR 2

TEXT ·handleAbort(SB), NOSPLIT|NOFRAME, $0-0
	MOVD $STDERR, R0
	MOVD ·abortMessage+0(SB), R1
	MOVD ·abortMessage+8(SB), R2
	MOVD $SYS_write, R8
	SVC
	MOVD $const_ExitCode, R0
	MOVD $SYS_exit_group, R8
	SVC
	RET

TEXT ·getAbortHandlerAddress(SB), NOSPLIT, $0-8
	MOVD $·handleAbort(SB), R0
	MOVD R0, ret+0(FP)
	RET
