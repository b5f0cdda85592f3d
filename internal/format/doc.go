// Package format turns results, runs and decisions into text, the same for the app, the command line and reports.
// Each function is named for what it formats, so that a call reads as a verb and a noun: format.Reason.
package format
