//go:build amd64 || arm64

package crash

import (
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

const scenarioVariable = "REDLINE_TEST_CRASH"

// scenarios maps a line that the runtime prints to a function that causes it.
var scenarios = map[string]func(){
	"panic: on another goroutine": func() {
		go panic("on another goroutine")
		time.Sleep(time.Minute)
	},
	"fatal error: sync: unlock of unlocked mutex": func() { new(sync.Mutex).Unlock() },
	"fatal error: stack overflow": func() {
		debug.SetMaxStack(1 << 20)
		runtime.KeepAlive(recurse(0))
	},
	"out of memory": func() {
		const limit = 1 << 30
		if syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: limit, Max: limit}) == nil {
			runtime.KeepAlive(make([]byte, 4*limit))
		}
	},
}

func recurse(depth int) int {
	if depth < 0 {
		return 0
	}
	return recurse(depth+1) + 1
}

func TestMain(m *testing.M) {
	if scenario := scenarios[os.Getenv(scenarioVariable)]; scenario != nil {
		InstallHandler()
		scenario()
		return
	}
	m.Run()
}

func TestACrashExitsWithTheErrorCode(t *testing.T) {
	for cause := range scenarios {
		t.Run(cause, func(t *testing.T) {
			command := exec.Command(os.Args[0])
			command.Env = append(os.Environ(), scenarioVariable+"="+cause)
			data, err := command.CombinedOutput()
			output := string(data)
			if command.ProcessState.ExitCode() != ExitCode || !strings.Contains(output, cause) || !strings.HasSuffix(output, abortMessage) {
				t.Fatalf("got %v, expected exit code %d; output:\n%s", err, ExitCode, output)
			}
		})
	}
}
