package git

// ListFiles returns the tracked files under Dir, including those of submodules, and the untracked files
// that are not ignored. The paths are relative to Dir.
func (r Repo) ListFiles() (tracked, untracked []string, err error) {
	tracked, err = r.readRecords("ls-files", "-z", "--cached", "--recurse-submodules")
	if err != nil {
		return nil, nil, err
	}
	untracked, err = r.readRecords("ls-files", "-z", "--others", "--exclude-standard")
	return tracked, untracked, err
}
