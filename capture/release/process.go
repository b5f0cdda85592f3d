package release

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// process is a shell command and its child processes.
type process struct {
	name string
	cmd  *exec.Cmd
	// output is a file and not a pipe, which a detached server would hold open.
	output *os.File
	// err is set before exited is closed.
	exited chan struct{}
	err    error
}

func startProcess(name, command, dir string) (*process, error) {
	output, err := os.CreateTemp("", "redline-"+name+"-")
	if err != nil {
		return nil, err
	}
	p := &process{name: name, cmd: newShellCommand(command), output: output, exited: make(chan struct{})}
	p.cmd.Dir = dir
	p.cmd.Stdout = output
	p.cmd.Stderr = output
	if err := p.cmd.Start(); err != nil {
		p.removeOutput()
		return nil, fmt.Errorf("the %s command cannot start: %w", name, err)
	}
	go func() {
		p.err = p.cmd.Wait()
		close(p.exited)
	}()
	return p, nil
}

// newError returns message followed by the last lines of the command's output.
func (p *process) newError(message string) error {
	const maxLines, maxBytes = 15, 4 << 10
	size, _ := p.output.Seek(0, io.SeekEnd)
	tail := make([]byte, min(size, maxBytes))
	_, _ = p.output.ReadAt(tail, size-int64(len(tail))) // the message is useful without the output
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(tail), "\r", "")), "\n")
	if size > maxBytes {
		lines = lines[1:] // half a line could hold half a secret, which would not be masked
	}
	return fmt.Errorf("the %s command %s", p.name, strings.TrimSpace(message+"\n"+strings.Join(lines[max(len(lines)-maxLines, 0):], "\n")))
}

// killTree terminates the command and its children, and kills them after gracePeriod.
func (p *process) killTree() {
	const gracePeriod = 5 * time.Second
	signalTree(p.cmd.Process, false)
	select {
	case <-p.exited:
	case <-time.After(gracePeriod):
	}
	signalTree(p.cmd.Process, true)
	<-p.exited
	p.removeOutput()
}

func (p *process) removeOutput() {
	_ = p.output.Close()
	_ = os.Remove(p.output.Name())
}
