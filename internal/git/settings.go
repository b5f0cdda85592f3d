package git

import (
	"fmt"
	"os"
	"slices"
	"strconv"
)

// Setting is one entry of git's configuration.
type Setting struct{ Key, Value string }

// withoutHooks is needed even to write an index or a ref, which would run one.
var withoutHooks = Setting{"core.hooksPath", os.DevNull}

// WithSettings returns a copy of r whose commands have settings, which override every configuration
// file. They are passed in the environment, so a credential in one is not in the list of processes.
func (r Repo) WithSettings(settings ...Setting) Repo {
	r.runner = r.withSettings(settings...)
	return r
}

func (r runner) withSettings(settings ...Setting) runner {
	r.settings = slices.Concat(r.settings, settings)
	return r
}

// encodeSettings returns the environment that adds settings to those in this process's own.
func encodeSettings(settings []Setting) []string {
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	var env []string
	for _, setting := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, setting.Key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, setting.Value))
		count++
	}
	return append(env, "GIT_CONFIG_COUNT="+strconv.Itoa(count))
}
