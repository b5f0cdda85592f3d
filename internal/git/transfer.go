package git

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// TransferProgress is one of git's progress reports, such as 45 of 100 in the phase "Receiving objects".
type TransferProgress struct {
	Phase       string
	Done, Total int
}

// IsDownload is false for the phases that count, compress or check objects.
func (p TransferProgress) IsDownload() bool { return p.Phase == "Receiving objects" }

// transferSettings keep a transfer from running a hook, or a command that a URL names.
var transferSettings = []Setting{withoutHooks, {"protocol.ext.allow", "never"}}

// runTransfer runs a git command that contacts a remote. It calls onProgress, unless that is nil, from
// another goroutine. The runner's own settings override transferSettings.
func (r runner) runTransfer(onProgress func(TransferProgress), args ...string) error {
	ownSettings := r.settings
	r.settings = transferSettings
	r.allowsDownloads = true
	output := &transferOutput{onProgress: onProgress}
	cmd := r.withSettings(ownSettings...).newCommand(args...)
	cmd.Stderr = output
	err := cmd.Run()
	return r.explainFailure(args[0], err, output.messages.String()+string(output.partialLine))
}

// transferOutput separates the progress in git's standard error from its messages.
type transferOutput struct {
	onProgress  func(TransferProgress)
	partialLine []byte
	messages    strings.Builder
}

// maxTransferMessageBytes limits the text that a remote can put into an error.
const maxTransferMessageBytes = 2000

func (o *transferOutput) Write(data []byte) (int, error) {
	rest := slices.Concat(o.partialLine, data)
	for end := bytes.IndexAny(rest, "\r\n"); end >= 0; end = bytes.IndexAny(rest, "\r\n") {
		o.addLine(strings.TrimSpace(string(rest[:end])))
		rest = rest[end+1:]
	}
	o.partialLine = rest[:min(len(rest), maxTransferMessageBytes)]
	return len(data), nil
}

func (o *transferOutput) addLine(line string) {
	report, isProgress := parseProgressLine(line)
	switch {
	case isProgress && o.onProgress != nil:
		o.onProgress(report)
	case isProgress || line == "" || strings.HasPrefix(line, "Cloning into"):
	case o.messages.Len()+len(line) <= maxTransferMessageBytes:
		o.messages.WriteString(line + "\n")
	}
}

// parseProgressLine reads "[remote: ]PHASE: PERCENT% (DONE/TOTAL)...".
func parseProgressLine(line string) (_ TransferProgress, isProgress bool) {
	phase, rest, _ := strings.Cut(strings.TrimPrefix(line, "remote: "), ":")
	_, rest, _ = strings.Cut(rest, "% (")
	counts, _, _ := strings.Cut(rest, ")")
	doneText, totalText, _ := strings.Cut(counts, "/")
	done, doneErr := strconv.Atoi(doneText)
	total, totalErr := strconv.Atoi(totalText)
	return TransferProgress{Phase: phase, Done: done, Total: total}, doneErr == nil && totalErr == nil && 0 <= done && done <= total
}
