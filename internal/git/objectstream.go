package git

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"os/exec"
	"strconv"
	"strings"

	"redline/compare/decode"
)

var errObjectMissing = errors.New("this clone lacks the git object")

// packMemorySettings bound the memory that git maps and caches while it reads a large pack.
var packMemorySettings = []Setting{
	{"core.packedGitWindowSize", "4m"},
	{"core.packedGitLimit", "16m"},
	{"core.deltaBaseCacheLimit", "16m"},
}

// objectStream is a `git cat-file --batch` process, which starts at the first read and again after a
// failure. It applies no filter, and is not safe for concurrent use.
type objectStream struct {
	runner runner
	// cmd is nil unless the process is running.
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
	stderr   bytes.Buffer
}

func (s *objectStream) start() error {
	cmd := s.runner.withSettings(packMemorySettings...).newCommand("cat-file", "--batch")
	s.stderr.Reset()
	cmd.Stderr = &s.stderr
	requests, inputErr := cmd.StdinPipe()
	replies, outputErr := cmd.StdoutPipe()
	if err := cmp.Or(inputErr, outputErr); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return s.runner.explainFailure("cat-file", err, "")
	}
	s.cmd = cmd
	s.requests = requests
	s.replies = bufio.NewReader(replies)
	return nil
}

func (s *objectStream) close() {
	if s.cmd != nil {
		_ = s.requests.Close() // the end of its input ends git
		_ = s.cmd.Wait()       // readBlob reports a failure
		s.cmd = nil
	}
}

// readBlob returns the blob name, which is an object ID or COMMIT:PATH without a line break.
func (s *objectStream) readBlob(name string, maxSize int64) ([]byte, error) {
	if s.cmd == nil {
		if err := s.start(); err != nil {
			return nil, err
		}
	}
	data, err := s.requestBlob(name, maxSize)
	if err == nil || errors.Is(err, errObjectMissing) || errors.Is(err, decode.ErrTooLarge) {
		return data, err
	}
	s.close()
	return nil, s.runner.explainFailure("cat-file", err, s.stderr.String())
}

func (s *objectStream) requestBlob(name string, maxSize int64) ([]byte, error) {
	if _, err := io.WriteString(s.requests, name+"\n"); err != nil {
		return nil, err
	}
	// The reply is "ID TYPE SIZE", the content and a line feed, or else "NAME missing".
	header, err := s.replies.ReadString('\n')
	if err != nil {
		return nil, err
	}
	sizeText := strings.TrimSpace(header[strings.LastIndexByte(header, ' ')+1:])
	size, err := strconv.ParseInt(sizeText, 10, 64)
	if err != nil {
		return nil, errObjectMissing
	}
	if size > maxSize {
		_, err = io.CopyN(io.Discard, s.replies, size+1)
		return nil, cmp.Or(err, decode.ErrTooLarge)
	}
	data := make([]byte, size+1)
	_, err = io.ReadFull(s.replies, data)
	return data[:size], err
}
