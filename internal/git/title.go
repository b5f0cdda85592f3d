package git

import "encoding/hex"

// ReadCommitTitle returns the subject line of commit, or "" if the repository lacks it.
func (r Repo) ReadCommitTitle(commit string) string {
	// commit may come from an imported report, so only an object name is passed to git.
	if _, err := hex.DecodeString(commit); err != nil || commit == "" {
		return ""
	}
	return r.readLine("log", "-1", "--no-show-signature", "--format=%s", commit, "--")
}
