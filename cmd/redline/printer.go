package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
	"unicode"

	"redline/compare"
)

// printer writes a command's result to standard output, as text or as JSON.
type printer struct{ json bool }

// errorDocument is an error as --json prints it.
type errorDocument struct {
	Status  compare.Status  `json:"status"`
	Verdict compare.Verdict `json:"verdict"`
	Reason  string          `json:"reason"`
}

// printResult prints document with --json, and otherwise the rows that addRows writes.
func printResult[T any](p printer, document T, addRows func(*table)) {
	if p.json {
		printJSON(document)
		return
	}
	printTable(addRows)
}

func (p printer) printError(err error) {
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted; nothing was stored")
	}
	logError(err)
	if p.json {
		printJSON(errorDocument{Status: compare.Errored, Verdict: compare.VerdictError, Reason: err.Error()})
	}
}

// printJSON writes one line, so that a stream of results can be read line by line.
func printJSON[T any](document T) {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(document) // a closed pipe ends the process with SIGPIPE
}

func logError(err error) { fmt.Fprintln(os.Stderr, "redline:", escapeControls(err.Error())) }

// escapeControls replaces control characters, so that names and notes cannot send escape sequences to the terminal.
func escapeControls(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func formatLocalTime(at time.Time) string { return at.Local().Format("2006-01-02 15:04") }
