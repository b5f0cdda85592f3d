package testgithub

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// WorkflowRun is one run of a workflow on a pull request.
type WorkflowRun struct {
	IsRunning, IsExpired bool

	id     int
	pull   *PullRequest
	commit string
}

type artifact struct {
	id   int
	name string
	zip  []byte
	run  *WorkflowRun
}

// AddRun adds a finished run on the head of pull, with a zip file for each artifact's name.
func (s *Server) AddRun(pull *PullRequest, zipsByName map[string][]byte) *WorkflowRun {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	run := &WorkflowRun{id: s.allocateID(), pull: pull, commit: s.ReadHead(pull)}
	s.runs = slices.Insert(s.runs, 0, run)
	for name, zip := range zipsByName {
		s.artifacts = slices.Insert(s.artifacts, 0, &artifact{id: s.allocateID(), name: name, zip: zip, run: run})
	}
	return run
}

// writeList answers with the page of elements that request asks for, under key.
func writeList(writer http.ResponseWriter, request *http.Request, key string, elements []object) {
	query := request.URL.Query()
	pageNumber, _ := strconv.Atoi(cmp.Or(query.Get("page"), "1"))
	pageSize, _ := strconv.Atoi(cmp.Or(query.Get("per_page"), "30"))
	end := min(pageNumber*pageSize, len(elements))
	if end < len(elements) {
		query.Set("page", strconv.Itoa(pageNumber+1))
		writer.Header().Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, request.Host, request.URL.Path, query.Encode()))
	}
	writeJSON(writer, http.StatusOK, object{"total_count": len(elements), key: elements[(pageNumber-1)*pageSize : end]})
}

func (s *Server) serveRuns(writer http.ResponseWriter, request *http.Request) {
	runs := []object{}
	for _, run := range s.runs {
		if run.pull.Branch == request.FormValue("branch") {
			runs = append(runs, s.describeRun(run))
		}
	}
	writeList(writer, request, "workflow_runs", runs)
}

// addLinks sets url, and NAME_url for each of the words in names. GitHub's schema requires them.
func (s *Server) addLinks(fields object, names string) object {
	fields["url"] = s.api.URL
	for name := range strings.FieldsSeq(names) {
		fields[name+"_url"] = s.api.URL
	}
	return fields
}

func (s *Server) describeRun(run *WorkflowRun) object {
	fields := object{
		"id": run.id, "node_id": "run", "run_number": run.id, "workflow_id": 1, "path": "screenshots.yml", "event": "pull_request",
		"display_title": run.pull.Title, "head_branch": run.pull.Branch, "head_sha": run.commit, "head_commit": nil,
		"status": "completed", "conclusion": "failure", "created_at": startTime, "updated_at": startTime, "pull_requests": []object{},
		"repository": s.describeRepository(1), "head_repository": s.describeRepository(run.pull.getHeadRepositoryID()),
	}
	if run.IsRunning {
		fields["status"] = "in_progress"
		fields["conclusion"] = nil
	}
	return s.addLinks(fields, "html jobs logs check_suite cancel rerun artifacts workflow")
}

func (s *Server) describeRepository(id int) object {
	owner := object{"id": 1, "node_id": "owner", "login": "acme", "type": "Organization", "site_admin": false, "gravatar_id": ""}
	s.addLinks(owner, "avatar events followers following gists html organizations received_events repos starred subscriptions")
	fields := object{"id": id, "node_id": "repository", "name": "shop", "full_name": RepositoryName, "description": nil, "private": true, "fork": id != 1, "owner": owner}
	return s.addLinks(fields, `archive assignees blobs branches collaborators comments commits compare contents contributors deployments
		downloads events forks git_commits git_refs git_tags hooks html issue_comment issue_events issues keys labels languages merges
		milestones notifications pulls releases stargazers statuses subscribers subscription tags teams trees`)
}

func (s *Server) serveArtifacts(writer http.ResponseWriter, request *http.Request) {
	artifacts := []object{}
	for _, stored := range s.artifacts {
		runID := strconv.Itoa(stored.run.id)
		if cmp.Or(request.PathValue("id"), runID) != runID || cmp.Or(request.FormValue("name"), stored.name) != stored.name {
			continue
		}
		pull := stored.run.pull
		artifacts = append(artifacts, s.addLinks(object{
			"id": stored.id, "node_id": "artifact", "name": stored.name, "size_in_bytes": len(stored.zip), "expired": stored.run.IsExpired,
			"created_at": startTime, "updated_at": startTime, "expires_at": startTime,
			"workflow_run": object{
				"id": stored.run.id, "repository_id": 1, "head_repository_id": pull.getHeadRepositoryID(), "head_branch": pull.Branch, "head_sha": stored.run.commit,
			},
		}, "archive_download"))
	}
	writeList(writer, request, "artifacts", artifacts)
}

func (s *Server) serveArtifactRedirect(writer http.ResponseWriter, request *http.Request) {
	writer.Header().Set("Location", s.storage.URL+"/?artifact="+request.PathValue("id"))
	writer.WriteHeader(http.StatusFound)
}

// serveDownload is on another origin, as GitHub's downloads are.
func (s *Server) serveDownload(writer http.ResponseWriter, request *http.Request) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if request.Header.Get("Authorization") != "" || request.Method != http.MethodGet {
		s.t.Errorf("%s %s followed a redirect with the headers %v", request.Method, request.URL, request.Header)
	}
	for _, stored := range s.artifacts {
		if strconv.Itoa(stored.id) == request.FormValue("artifact") {
			_, _ = writer.Write(stored.zip)
			return
		}
	}
	http.NotFound(writer, request)
}
