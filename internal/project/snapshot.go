package project

import (
	"cmp"
	"context"
	"os"
	"os/user"
	"runtime"
	"sync"
	"time"

	"redline/internal/config"
	"redline/internal/git"
	"redline/internal/record"
	"redline/store"
)

// Platform is the operating system and architecture that runs and approvals record.
const Platform = runtime.GOOS + "/" + runtime.GOARCH

// Snapshot is one operation's view of a project. Its settings are immutable, and it asks git each
// question once. Its methods may be called from any goroutine.
type Snapshot struct {
	Root  string
	Store *store.Store
	// Git's commands end with the operation's context.
	Git    git.Repo
	Config config.Config
	// ConfigText is the content of redline.yaml, or nil if there is no such file.
	ConfigText []byte
	Writes     *store.DeferredWrites
	Images     *Images

	// Head returns the current commit and branch.
	Head        func() (commit, branch string)
	HeadHistory func() git.HeadHistory
	UserName    func() string
}

// LoadSnapshot reads the settings, with overrides taking precedence over redline.yaml.
func (p *Project) LoadSnapshot(ctx context.Context, overrides config.Values) (*Snapshot, error) {
	configText, err := config.ReadSource(p.Root)
	if err != nil {
		return nil, err
	}
	repo := p.OpenGit(ctx)
	writes := p.Store.NewDeferredWrites()
	snapshot := Snapshot{
		Root:        p.Root,
		Store:       p.Store,
		Git:         repo,
		Writes:      writes,
		Images:      &Images{store: p.Store, writes: writes},
		Head:        sync.OnceValues(repo.ReadHead),
		HeadHistory: sync.OnceValue(repo.ReadHeadHistory),
		UserName:    sync.OnceValue(func() string { return findUserName(repo) }),
	}
	return snapshot.WithConfigText(configText, overrides)
}

// WithConfigText returns a copy of the snapshot whose redline.yaml holds configText.
func (s Snapshot) WithConfigText(configText []byte, overrides config.Values) (*Snapshot, error) {
	parsed, err := config.Parse(configText)
	if err != nil {
		return nil, err
	}
	parsed.Baselines = findDiskSpelling(s.Root, parsed.Baselines)
	s.ConfigText = configText
	s.Config = parsed.WithOverrides(overrides)
	if _, err := s.Config.ResolveSettings(""); err != nil {
		return nil, err
	}
	return &s, nil
}

func findUserName(repo git.Repo) string {
	if name := repo.ReadUserName(); name != "" {
		return name
	}
	account, err := user.Current()
	if err != nil {
		return "unknown"
	}
	return cmp.Or(account.Name, account.Username)
}

// NewAttribution attributes an action to the current user and time.
func (s *Snapshot) NewAttribution() record.Attribution {
	return record.Attribution{By: s.UserName(), At: time.Now().UTC().Truncate(time.Second)}
}

// NewRun returns a run that starts now, on this checkout.
func (s *Snapshot) NewRun(source record.RunSource) record.Run {
	commit, branch := s.Head()
	// CI checks out a commit without its branch, and names the branch in the environment.
	branch = cmp.Or(branch, os.Getenv("GITHUB_HEAD_REF"), os.Getenv("GITHUB_REF_NAME"), os.Getenv("CI_COMMIT_REF_NAME"))
	return record.Run{At: time.Now().UTC(), Source: source, Branch: branch, Commit: commit, Platform: Platform}
}
