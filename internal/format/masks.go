package format

import (
	"cmp"

	"redline/capture/layout"
	"redline/internal/baseline"
	"redline/internal/config"
	"redline/internal/shot"
)

// ToolMaskNote explains that an ignore region does not affect tool. It returns "" if tool is empty.
func ToolMaskNote(tool string) string {
	if tool == "" {
		return ""
	}
	note := "An ignore region affects only Redline: " + tool + " still compares that area."
	if tool == layout.Playwright || tool == layout.Vitest {
		note = "Unless the tests use `redline init --matcher`, an ignore region affects only Redline."
	}
	for _, builtIn := range layout.ListBuiltIn() {
		if builtIn.Tool == tool && builtIn.MaskExample != "" {
			return note + " To mask it there, use " + builtIn.MaskExample
		}
	}
	return note
}

// MaskScope describes which shots a shared mask covers.
func MaskScope(mask config.SharedMask) string {
	scope := cmp.Or(mask.Shots, "every shot")
	for _, variant := range mask.Variants {
		scope += " @" + variant.Label()
	}
	return scope
}

// SharedMasksMoved reports that approving shots has moved a shared ignore region on them.
func SharedMasksMoved(shots []shot.Name) string {
	return "On " + formatShots(shots) + ", a shared ignore region has moved with its content."
}

// MasksDropped reports that approving shots has removed an ignore region from them.
func MasksDropped(shots []shot.Name) string {
	return "On " + formatShots(shots) + ", an ignore region was removed along with the content that it covered."
}

// UnusedMaskNote describes a mask that baseline.MaskHistory reports as unused.
func UnusedMaskNote() string {
	return "covered no change in the last " + Count(baseline.UnusedRunCount, "run")
}
