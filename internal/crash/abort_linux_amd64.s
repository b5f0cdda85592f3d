#include "go_asm.h"
#include "textflag.h"

#define SYS_write 1
#define SYS_exit_group 231
#define STDERR 2

TEXT ·handleAbort(SB), NOSPLIT|NOFRAME, $0-0
	MOVQ $STDERR, DI
	MOVQ ·abortMessage+0(SB), SI
	MOVQ ·abortMessage+8(SB), DX
	MOVQ $SYS_write, AX
	SYSCALL
	MOVQ $const_ExitCode, DI
	MOVQ $SYS_exit_group, AX
	SYSCALL
	RET

TEXT ·getAbortHandlerAddress(SB), NOSPLIT, $0-8
	LEAQ ·handleAbort(SB), AX
	MOVQ AX, ret+0(FP)
	RET
