package report

import (
	"path"
	"strings"

	"redline/capture"
	"redline/compare"
	"redline/internal/record"
	"redline/internal/shot"
)

// The lengths of the parts of file names. They keep a diff's path well within Windows' limit.
const (
	imageHashDigits = 64
	maxSlugLength   = 60
	nameHashDigits  = 12
)

func isStoredImage(file string) bool {
	return isHex(strings.TrimSuffix(path.Base(file), path.Ext(file)), imageHashDigits)
}

// getDiffDirectory returns the directory of a shot's diff images: a slug that is valid in any file system
// and URL, and a hash that distinguishes similar names.
func getDiffDirectory(name shot.Name) string {
	words := strings.FieldsFunc(strings.ToLower(string(name)), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	slug := strings.Join(words, "-")
	nameHash := string(record.HashBytes([]byte(name))[:nameHashDigits])
	return capture.ReportDiffs + "/" + strings.TrimPrefix(slug[:min(len(slug), maxSlugLength)]+"-"+nameHash, "-")
}

func isDiffImage(file string) bool {
	directory := path.Base(path.Dir(file))
	name := path.Base(file)
	nameHash := directory[strings.LastIndexByte(directory, '-')+1:]
	return isHex(nameHash, nameHashDigits) && (compare.IsOutputImageName(name) || cropFileNamePattern.MatchString(name))
}

func isHex(text string, digits int) bool {
	return len(text) == digits && strings.Trim(text, "0123456789abcdef") == ""
}
