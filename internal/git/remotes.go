package git

import (
	"errors"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"redline/internal/trust"
)

// The reasons for which an old version is not downloaded.
var (
	ErrRemoteNotTrusted = errors.New("that version is not on this machine, and Redline contacts no remote until you trust this project; " +
		"run `redline trust` to allow the download")
	ErrCustomTransport = errors.New("that version is not on this machine, and Redline does not download through this repository's own " +
		".lfsconfig or transport settings; run `git lfs fetch --all`, or in a partial clone `git fetch --refetch --no-filter`")
)

// Remotes decides whether missing objects may be downloaded.
type Remotes struct{ repo Repo }

// Remotes returns the repository's remotes.
func (r Repo) Remotes() Remotes { return Remotes{r} }

// ListNames returns the names of the remotes.
func (m Remotes) ListNames() []string { return strings.Fields(m.repo.readLine("remote")) }

// FindRemoteOf returns the remote whose branch ref tracks, or "" for any other kind of ref.
func (m Remotes) FindRemoteOf(ref Ref) string {
	for _, name := range m.ListNames() {
		if strings.HasPrefix(ref.FullName, remoteRefPrefix+name+"/") {
			return name
		}
	}
	return ""
}

// ListDownloadRequests returns what the user must trust before FileHistory downloads anything. It is
// empty if the clone cannot lack a version, or if no trust would allow the download.
func (m Remotes) ListDownloadRequests() []trust.Request {
	if !m.mayLackObjects() || !m.hasDefaultTransport() {
		return nil
	}
	var requests []trust.Request
	for _, address := range m.listRemoteAddresses() {
		requests = append(requests, trust.Request{Action: "Download old baselines from", Target: removeCredentials(address)})
	}
	return requests
}

// checkDownloadAllowed returns nil if a read that failed offline with offlineErr may be retried with
// downloads, and otherwise the error to report.
func (m Remotes) checkDownloadAllowed(offlineErr error) error {
	requests := m.ListDownloadRequests()
	switch {
	case len(trust.ListUngranted(m.repo.Dir, requests)) > 0:
		return ErrRemoteNotTrusted
	case len(requests) > 0:
		return nil
	case m.mayLackObjects() && !m.hasDefaultTransport():
		return ErrCustomTransport
	}
	return offlineErr
}

func (m Remotes) mayLackObjects() bool {
	return m.repo.Exists() && (fileExists(filepath.Join(m.repo.findCommonDirectory(), "lfs")) || m.isPartialClone())
}

func (m Remotes) isPartialClone() bool {
	return m.repo.readLine("config", "--get-regexp", `^(remote\..*\.(promisor|partialclonefilter)|extensions\.partialclone)$`) != ""
}

// listRemoteAddresses returns, sorted, every address that git or Git LFS could download from. Wherever
// git takes a remote's name, a name without a configured URL is itself the address.
func (m Remotes) listRemoteAddresses() []string {
	const localRemote = "."
	records, _ := m.repo.readRecords("config", "-z", "--get-regexp",
		`^(remote\..+\.(url|promisor|partialclonefilter)|branch\..+\.remote|extensions\.partialclone)$`)
	names := map[string]bool{}
	urlsByName := map[string][]string{}
	for _, record := range records {
		key, value, _ := strings.Cut(record, "\n")
		subkey, isRemoteSection := strings.CutPrefix(key, "remote.")
		if !isRemoteSection {
			names[value] = true
			continue
		}
		name := subkey[:strings.LastIndexByte(subkey, '.')]
		names[name] = true
		if strings.HasSuffix(subkey, ".url") {
			urlsByName[name] = append(urlsByName[name], value)
		}
	}
	var addresses []string
	for name := range names {
		addresses = append(addresses, urlsByName[name]...)
		if urlsByName[name] == nil && name != localRemote {
			addresses = append(addresses, name)
		}
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}

// removeCredentials drops the user information from a URL, which may be an access token.
func removeCredentials(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.User == nil {
		return address
	}
	parsed.User = nil
	return parsed.String()
}
