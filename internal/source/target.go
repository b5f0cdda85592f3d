package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"redline/capture/seed"
	"redline/capture/site"
	"redline/internal/config"
	"redline/internal/git"
	"redline/internal/project"
)

// ErrNoSite is returned when neither the profile nor the user names a site.
var ErrNoSite = errors.New("no site is named: give its address, or run `redline init URL`")

// Target is a site to capture: an address, a directory or a commit. The zero value is the profile's own.
type Target struct {
	URL string
	// Directory is relative to the project, unless it is outside it.
	Directory string

	ref    string
	commit git.Revision
	// worktree replaces the project's root as the base of the profile's directory.
	worktree string
	// skipSeed is set for a release that the profile does not allow to be seeded.
	skipSeed bool
}

// ParseSiteTarget reads a site that the user typed: a directory, relative to workingDirectory, or else an address.
func ParseSiteTarget(p *project.Project, workingDirectory, text string) (Target, error) {
	if text == "" {
		return Target{}, nil
	}
	directory := text
	if !filepath.IsAbs(directory) {
		directory = filepath.Join(workingDirectory, text)
	}
	if info, err := os.Stat(directory); err == nil && info.IsDir() {
		resolved, err := project.Open(directory)
		if err != nil {
			return Target{}, err
		}
		return Target{Directory: p.Store.Rel(resolved.Root)}, nil
	}
	if isPath(text) {
		return Target{}, fmt.Errorf("%s: there is no such directory", text)
	}
	address, err := config.NormalizeSiteURL(text)
	return Target{URL: address}, err
}

// ParseReleaseTarget also accepts a branch, tag or commit, which takes precedence over a directory of that name.
func ParseReleaseTarget(ctx context.Context, p *project.Project, workingDirectory, text string) (Target, error) {
	if isPath(text) || strings.Contains(text, ":") {
		return ParseSiteTarget(p, workingDirectory, text)
	}
	commit, err := p.OpenGit(ctx).ResolveRef(text)
	if err != nil {
		return Target{}, fmt.Errorf("%w; an address starts with http:// or https://, and a folder with ./", err)
	}
	return Target{ref: text, commit: commit}, nil
}

// isPath reports whether text can only be a path, because no host or git ref starts like it.
func isPath(text string) bool { return strings.HasPrefix(text, ".") || filepath.IsAbs(text) }

// applyTo returns a profile that points at the target.
func (t Target) applyTo(profile site.Profile) (site.Profile, error) {
	switch {
	case t.URL != "" || t.Directory != "":
		profile.URL = t.URL
		profile.Directory = t.Directory
	case profile.URL == "" && profile.Directory == "":
		return profile, ErrNoSite
	case t.worktree != "" && profile.Directory != "":
		profile.Directory = filepath.Join(t.worktree, profile.Directory)
	}
	return profile, nil
}

// restrictSeeding returns the target as one of two releases, whose address may be somebody's deployment,
// and a note if that leaves it unseeded.
func (t Target) restrictSeeding(profile site.Profile) (restricted Target, note string) {
	hasCalls := len(profile.Seed)+len(profile.AfterSeed) > 0
	t.skipSeed = hasCalls && t.URL != "" && !seed.IsAllowed(profile, t.URL)
	if t.skipSeed {
		note = fmt.Sprintf("%s was not seeded, because seed_sites in %s does not list it.", t.URL, config.FileName)
	}
	return t, note
}

func (t Target) formatLabel(profile site.Profile) string {
	if t.commit != "" && !strings.HasPrefix(string(t.commit), t.ref) {
		return fmt.Sprintf("%s (%.7s)", t.ref, t.commit)
	}
	return cmp.Or(t.ref, t.URL, t.Directory, profile.URL, profile.Directory)
}

// sharesRoutes reports whether two different addresses would resolve each route to the same URL.
func (t Target) sharesRoutes(other Target) bool {
	first, firstErr := url.Parse(t.URL)
	second, secondErr := url.Parse(other.URL)
	if t.URL == other.URL || firstErr != nil || secondErr != nil || first.Host == "" {
		return false
	}
	return first.Scheme == second.Scheme && first.Host == second.Host && site.BasePath(first) == site.BasePath(second)
}
