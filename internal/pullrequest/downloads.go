package pullrequest

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"redline/internal/github"
	"redline/internal/progress"
	"redline/internal/record"
)

// getDownloadDirectory returns the cache of a repository's artifacts, which has a directory for each pull request.
func getDownloadDirectory(repository github.Repository) (string, error) {
	const nameLength = 16
	cacheDirectory, err := os.UserCacheDir()
	return filepath.Join(cacheDirectory, "redline", "reports", string(record.HashBytes([]byte(repository.URL()))[:nameLength])), err
}

// downloadReport returns the paths of the report's zip files. They replace the pull request's earlier ones in the cache.
func (s *Service) downloadReport(ctx context.Context, address github.Address, report github.Report, onProgress progress.Func) ([]string, error) {
	directory, err := getDownloadDirectory(address.Repository)
	if err != nil {
		return nil, err
	}
	directory = filepath.Join(directory, strconv.Itoa(address.Number))
	if err := os.MkdirAll(directory, 0o700); err != nil {
		return nil, err
	}
	var names, paths []string
	countDone := onProgress.NewCounter(len(report.Artifacts))
	for _, artifact := range report.Artifacts {
		name := fmt.Sprintf("artifact-%d.zip", artifact.ID)
		path := filepath.Join(directory, name)
		if err := s.downloadArtifact(ctx, address.Repository, artifact, path); err != nil {
			return nil, err
		}
		names = append(names, name)
		paths = append(paths, path)
		countDone()
	}
	deleteEntriesExcept(directory, names)
	slices.Sort(paths)
	return paths, nil
}

// downloadArtifact does nothing if path exists: an artifact is immutable, and only a complete one gets that name.
func (s *Service) downloadArtifact(ctx context.Context, repository github.Repository, artifact github.Artifact, path string) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	file, err := os.CreateTemp(filepath.Dir(path), "partial-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	if err := cmp.Or(s.client.DownloadArtifact(ctx, repository, artifact, file), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// deleteClosedDownloads keeps only the downloads of openPulls, which are all of one repository's, and at least one.
func deleteClosedDownloads(openPulls []github.PullRequest) {
	var names []string
	for _, pull := range openPulls {
		names = append(names, strconv.Itoa(pull.Number))
	}
	if directory, err := getDownloadDirectory(openPulls[0].Repository); err == nil {
		deleteEntriesExcept(directory, names)
	}
}

// deleteEntriesExcept ignores errors, since the next call tries again.
func deleteEntriesExcept(directory string, keptNames []string) {
	entries, _ := os.ReadDir(directory)
	for _, entry := range entries {
		if !slices.Contains(keptNames, entry.Name()) {
			_ = os.RemoveAll(filepath.Join(directory, entry.Name()))
		}
	}
}
