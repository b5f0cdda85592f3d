package archive

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"redline/internal/testpage"
)

// writeZip writes a zip whose entries each hold "text", and declare size bytes.
func writeZip(p testpage.Project, size uint64, names ...string) string {
	var buffer bytes.Buffer
	writer := zip.NewWriter(&buffer)
	for _, name := range names {
		entry, err := writer.CreateRaw(&zip.FileHeader{Name: name, CompressedSize64: 4, UncompressedSize64: size, CRC32: 0x3b8ba7c7})
		p.RequireNoError(err)
		_, err = entry.Write([]byte("text"))
		p.RequireNoError(err)
	}
	p.RequireNoError(writer.Close())
	p.WriteFile("a.zip", buffer.Bytes())
	return filepath.Join(p.Dir, "a.zip")
}

func TestOpenRejectsZipsThatExceedLimits(t *testing.T) {
	for expected, c := range map[string]struct {
		size  uint64
		names []string
	}{
		`"../a" leads outside`:     {4, []string{`..\a`}},
		`"/a" leads outside`:       {4, []string{"/a"}},
		"more than 32 directories": {4, []string{strings.Repeat("a/", 40) + "b"}},
		"more than 256 MB":         {100 << 20, []string{"a", "b", "c"}},
		"the limit is 128 MB":      {200 << 20, []string{"a"}},
		"a.zip/a: zip: not a val":  {2, []string{"a"}}, // it holds more than it declares
		"duplicate entries":        {4, []string{"a", "a"}},
	} {
		a, err := Open(writeZip(testpage.NewProject(t), c.size, c.names...))
		if err == nil {
			_, err = a.Read("a")
			_ = a.Close()
		}
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected %s", err, expected)
		}
	}
}

func TestExtractSkipsExcludedFiles(t *testing.T) {
	p := testpage.NewProject(t)
	a, err := Open(writeZip(p, 4, `top\写真.png`, "top/trace.zip", "top/._b", "__MACOSX/top/c"))
	p.RequireNoError(err)
	defer func() { _ = a.Close() }()
	root, err := os.OpenRoot(p.Dir)
	p.RequireNoError(err)
	defer func() { _ = root.Close() }()
	p.RequireNoError(a.Extract(root, func(file string) bool { return strings.HasSuffix(file, ".png") }))
	expected := []string{"top/trace.zip", "top/写真.png"}
	if !slices.Equal(a.Files, expected) || string(p.ReadFile("top/写真.png")) != "text" || p.ReadFile("top/trace.zip") != nil {
		t.Fatalf("got %q", a.Files)
	}
}

func TestSymlinkCannotEscapeDirectory(t *testing.T) {
	p := testpage.NewProject(t)
	p.WriteFile("outside", []byte("text"))
	p.WriteFile("report/inside", []byte("text"))
	p.RequireNoError(os.Symlink("../outside", filepath.Join(p.Dir, "report/link")))
	a, err := Open(filepath.Join(p.Dir, "report"))
	p.RequireNoError(err)
	defer func() { _ = a.Close() }()
	if data, err := a.Read("link"); err == nil || !slices.Equal(a.Files, []string{"inside"}) {
		t.Fatalf("read %q, and listed %q", data, a.Files)
	}
}
