package testgithub

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"os"
	"os/exec"
	"testing"
)

// exchange is one request to the API, with its reply.
type exchange struct {
	Method  string `json:"method"`
	URL     string `json:"url"`
	Request string `json:"request"`
	Status  int    `json:"status"`
	Reply   string `json:"reply"`
	// IsFault is set for a failure that any endpoint can have, which GitHub does not list for each.
	IsFault bool `json:"isFault"`
}

//go:embed validate.cjs
var validationScript string

// validateExchanges checks exchanges against GitHub's published OpenAPI description and GraphQL schema, if
// GITHUB_SCHEMAS names the node_modules directory that has them. `make test-github` installs those.
func validateExchanges(t testing.TB, exchanges []exchange) {
	modulesDirectory := os.Getenv("GITHUB_SCHEMAS")
	if modulesDirectory == "" || len(exchanges) == 0 {
		return
	}
	input, _ := json.Marshal(exchanges) // it holds nothing that cannot be encoded
	cmd := exec.Command("node", "--eval", validationScript)
	cmd.Env = append(cmd.Environ(), "NODE_PATH="+modulesDirectory)
	cmd.Stdin = bytes.NewReader(input)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Errorf("the requests or replies violate GitHub's schemas: %v\n%s", err, output)
	} else {
		t.Logf("%s", output)
	}
}
