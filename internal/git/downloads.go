package git

import (
	"path/filepath"
	"regexp"
	"sync"
)

// withDownloads returns a copy of r that downloads missing objects, for operations that the user explicitly requested.
func (r Repo) withDownloads() Repo {
	r.allowsDownloads = true
	return r
}

// buildOfflineEnv keeps a partial clone from fetching, and Git LFS from replacing pointers.
func (r runner) buildOfflineEnv() []string {
	if r.allowsDownloads {
		return nil
	}
	// Git LFS starts SSH even when it is to download nothing.
	return []string{"GIT_ALLOW_PROTOCOL=none", "GIT_NO_LAZY_FETCH=1", "GIT_LFS_SKIP_SMUDGE=1", "GIT_SSH_COMMAND=false"}
}

// safeConfigKeyPattern matches the settings that git and common clients write by themselves, and that do not
// affect the transport. It is an allowlist because too many keys do, such as core.sshCommand.
var safeConfigKeyPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf|eol|hookspath|fsmonitor|untrackedcache|sparsecheckout(cone)?)` +
		`|remote\..+\.(url|pushurl|fetch|tagopt|promisor|partialclonefilter|gh-resolved)|lfs\.(repositoryformatversion|.+\.(access|locksverify))` +
		`|(branch|user|submodule|extensions|filter|commit|pull|push|merge|rebase|gc|maintenance|gui)\..+)$`)
})

// hasDefaultTransport reports whether a download would go to the repository's remote with only the user's
// global settings. A copied .git/config can name commands, and a .lfsconfig another server.
func (m Remotes) hasDefaultTransport() bool {
	top, _ := m.repo.FindTopLevel()
	// Git LFS looks for the file in the working tree, the index and HEAD.
	hasLFSConfig := fileExists(filepath.Join(top, ".lfsconfig")) ||
		m.repo.readLine("rev-parse", "--verify", "--quiet", ":.lfsconfig") != "" ||
		m.repo.readLine("ls-tree", "--full-tree", "HEAD", ".lfsconfig") != ""
	if hasLFSConfig {
		return false
	}
	records, err := m.repo.readRecords("config", "--show-scope", "--name-only", "--list", "-z")
	for i := 0; i+1 < len(records); i += 2 {
		if isRepositoryScope(records[i]) && !safeConfigKeyPattern().MatchString(records[i+1]) {
			return false
		}
	}
	return err == nil
}
