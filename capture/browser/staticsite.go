package browser

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"time"
)

// staticSite serves a directory on the loopback interface.
type staticSite struct {
	root    *os.Root
	server  *http.Server
	address *url.URL
}

func serveDirectory(dir string) (_ *staticSite, err error) {
	f := &staticSite{}
	f.root, err = os.OpenRoot(dir)
	if err != nil {
		return nil, fmt.Errorf("the site's directory cannot be read: %w", err)
	}
	var listener net.Listener
	if len(f.listPages()) == 0 {
		err = errors.New("it has no HTML files; build the site first")
	} else {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		_ = f.root.Close()
		return nil, fmt.Errorf("%s cannot be captured: %w", dir, err)
	}
	f.address = &url.URL{Scheme: "http", Host: listener.Addr().String(), Path: "/"}
	f.server = &http.Server{Handler: f, ReadHeaderTimeout: time.Minute}
	go func() { _ = f.server.Serve(listener) }()
	return f, nil
}

func (f *staticSite) close() error { return errors.Join(f.server.Close(), f.root.Close()) }

func (f *staticSite) hasFile(name string) bool {
	info, err := f.root.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

func (f *staticSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	clean := path.Clean("/" + r.URL.Path)
	// Checking Host prevents DNS rebinding.
	if r.Host != f.address.Host || strings.Contains(clean, "/.") || strings.Contains(clean, `\`) {
		http.NotFound(w, r)
		return
	}
	index := path.Join(clean, "index.html")[1:]
	for _, name := range []string{clean[1:], clean[1:] + ".html", index} {
		if !f.hasFile(name) {
			continue
		}
		if name == index && !strings.HasSuffix(r.URL.Path, "/") {
			// The page's relative links resolve against its directory.
			http.Redirect(w, r, (&url.URL{Path: clean + "/", RawQuery: r.URL.RawQuery}).String(), http.StatusFound)
			return
		}
		if file, err := f.root.Open(name); err == nil {
			defer func() { _ = file.Close() }()
			http.ServeContent(w, r, name, time.Time{}, file)
			return
		}
	}
	http.NotFound(w, r)
}

// listPages returns a link to each HTML file, for those that no page links to.
func (f *staticSite) listPages() (links []link) {
	// What cannot be read cannot be served either.
	_ = fs.WalkDir(f.root.FS(), ".", func(name string, entry fs.DirEntry, _ error) error {
		switch {
		case name == ".":
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !strings.HasPrefix(entry.Name(), ".") && (path.Ext(name) == ".html" || path.Ext(name) == ".htm"):
			links = append(links, link{Address: (&url.URL{Path: "/" + name}).String()})
		}
		return nil
	})
	return links
}
