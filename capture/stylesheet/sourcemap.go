package stylesheet

import (
	"encoding/base64"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/go-sourcemap/sourcemap"
)

// sourceMap maps positions in a generated sheet to the files that it was compiled from.
type sourceMap struct {
	consumer *sourcemap.Consumer
	root     string
}

// loadSourceMap returns nil if reference, which is relative to sheetURL, is empty or gives no valid map.
func (l Locator) loadSourceMap(sheetURL, reference string) *sourceMap {
	base, baseErr := url.Parse(sheetURL)
	if baseErr != nil || reference == "" {
		return nil
	}
	var text []byte
	if _, encoded, isInline := strings.Cut(reference, ";base64,"); isInline {
		text, _ = base64.StdEncoding.DecodeString(encoded) // a damaged map is no valid JSON
	} else if address, err := base.Parse(reference); err == nil {
		base = address
		text = []byte(l.Loader.FetchSourceMap(address.String()))
	}
	if len(text) > MaxSize {
		return nil
	}
	defer ignoreLibraryPanic()
	consumer, err := sourcemap.Parse(base.String(), text)
	if err != nil {
		return nil
	}
	return &sourceMap{consumer: consumer, root: l.Root}
}

// findOriginal returns the file and the one-based line of generated. file is empty if m is nil or has no mapping.
func (m *sourceMap) findOriginal(generated position) (file string, line int) {
	if m == nil {
		return "", 0
	}
	defer ignoreLibraryPanic()
	source, _, line, _, found := m.consumer.Source(generated.line+1, generated.column)
	if !found {
		return "", 0
	}
	address, err := url.Parse(source)
	switch {
	case err != nil:
		return "", 0
	case strings.HasPrefix(address.Scheme, "http") || strings.HasPrefix(address.Scheme, "webpack"):
		return strings.TrimPrefix(path.Clean("/"+address.Path), "/"), line
	case address.Scheme == "file":
		return formatLocalPath(m.root, address.Path), line
	default:
		return formatLocalPath(m.root, source), line
	}
}

// ignoreLibraryPanic is deferred around the library, which trusts a map's indexes and sections.
func ignoreLibraryPanic() { _ = recover() }

// formatLocalPath makes file relative to root. Outside root it keeps only the name, since snapshots are committed.
func formatLocalPath(root, file string) string {
	relative, err := filepath.Rel(root, filepath.FromSlash(file))
	if err != nil || !filepath.IsLocal(relative) {
		return path.Base(strings.ReplaceAll(file, `\`, "/"))
	}
	return filepath.ToSlash(relative)
}
