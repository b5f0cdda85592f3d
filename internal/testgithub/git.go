package testgithub

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/cgi"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"redline/internal/testpage"
)

// GetGitDirectory returns the bare repository of OWNER/NAME, which a test may use as a remote without a token.
func (s *Server) GetGitDirectory(fullName string) string {
	return filepath.Join(s.gitRoot, fullName+".git")
}

// NewClone returns a clone of branch whose origin is the server.
func (s *Server) NewClone(branch string) testpage.Project {
	clone := testpage.NewProject(s.t)
	clone.RunGit("clone", "--quiet", "--no-local", "--single-branch", "--branch", branch, s.GetGitDirectory(RepositoryName), ".")
	clone.RunGit("remote", "set-url", "origin", s.Repository.CloneURL())
	return clone
}

// runGit returns the trimmed output of git in the repository fullName or, for "", above all repositories.
func (s *Server) runGit(fullName string, args ...string) string {
	cmd := exec.Command("git", args...)
	cmd.Dir = s.gitRoot
	if fullName != "" {
		cmd.Dir = s.GetGitDirectory(fullName)
	}
	output, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Errorf("git %v: %s", args, output)
	}
	return strings.TrimSpace(string(output))
}

func (s *Server) serveGit(writer http.ResponseWriter, request *http.Request) {
	switch {
	case strings.HasSuffix(request.URL.Path, "/info/lfs/objects/batch"):
		s.serveLFSBatch(writer, request)
	case strings.HasPrefix(request.URL.Path, "/lfs/") && request.Method == http.MethodPut:
		s.lfsFiles[path.Base(request.URL.Path)], _ = io.ReadAll(request.Body)
	case strings.HasPrefix(request.URL.Path, "/lfs/"):
		_, _ = writer.Write(s.lfsFiles[path.Base(request.URL.Path)])
	default:
		gitPath, _ := exec.LookPath("git")
		backend := cgi.Handler{
			Path: gitPath, Args: []string{"http-backend"}, InheritEnv: []string{"GIT_CONFIG_NOSYSTEM", "GIT_CONFIG_GLOBAL"},
			Stderr: io.Discard,
			Env:    []string{"GIT_PROJECT_ROOT=" + s.gitRoot, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=" + Login},
		}
		backend.ServeHTTP(writer, request)
	}
}

func (s *Server) serveLFSBatch(writer http.ResponseWriter, request *http.Request) {
	var batch struct {
		Operation string
		Objects   []object
	}
	_ = json.NewDecoder(request.Body).Decode(&batch)
	for _, file := range batch.Objects {
		file["actions"] = object{batch.Operation: object{"href": s.api.URL + "/lfs/" + file["oid"].(string)}}
	}
	writeJSON(writer, http.StatusOK, object{"objects": batch.Objects})
}
