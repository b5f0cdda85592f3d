package trust

import (
	"slices"
	"testing"
)

func TestAGrantCoversOneProjectAndOnlyItsRequests(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	granted := []Request{{"Run", "make shots", "a"}}
	if err := GrantRequests("/shop", granted); err != nil {
		t.Fatal(err)
	}
	others := []Request{{"Run", "make shots", "b"}, {"Run", "make", "a"}, {"Contact", "make shots", "a"}}
	if got := ListUngranted("/shop", slices.Concat(granted, others, others)); !slices.Equal(got, others) {
		t.Errorf("missing %v", got)
	}
	if got := ListUngranted("/copy", granted); !slices.Equal(got, granted) {
		t.Errorf("a copy is missing %v", got)
	}
}
