package main

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.etcd.io/bbolt"

	"redline/internal/baseline"
	"redline/internal/testpage"
	"redline/store"
)

func writeNewerDatabaseVersion(f fixture) {
	database, err := bbolt.Open(filepath.Join(f.Dir, store.DatabaseFile), 0, nil)
	f.RequireNoError(err)
	f.RequireNoError(database.Update(func(tx *bbolt.Tx) error {
		return tx.Bucket([]byte("format")).Put([]byte("database"), []byte("99"))
	}))
	f.RequireNoError(database.Close())
}

func TestNewerFormatIsRejectedWithoutChanges(t *testing.T) {
	binary := findBinary(t)
	shotCommands := []string{"approve SHOT", "reset SHOT", "ignore add SHOT 1,1,5,5", "check", "import report", "verify"}
	allCommands := slices.Concat([]string{"prune --keep 0", "undo"}, shotCommands)
	for name, test := range map[string]struct {
		writeNewerFormat   func(fixture)
		commands           []string
		unchangedDirectory string
	}{
		"images": {
			writeNewerFormat:   func(f fixture) { f.WriteFile(store.LocalDir+"/images-v2/00/image", []byte("later")) },
			commands:           allCommands,
			unchangedDirectory: ".",
		},
		"database": {writeNewerFormat: writeNewerDatabaseVersion, commands: allCommands, unchangedDirectory: "."},
		// A seal concerns one shot, and the rest of the project remains usable.
		"seal": {
			writeNewerFormat: func(f fixture) {
				f.WriteFile(baseline.SealPath(f.shots[0]), []byte(`{"format": 2, "sha256": ["later"]}`))
			},
			commands:           shotCommands,
			unchangedDirectory: store.SealsDir,
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(testpage.NewProject(t), binary, 1)
			f.writeGeneration("captures", 1)
			f.runCommand(exitFail, "check", "--report", "report")
			test.writeNewerFormat(f)
			f.writeGeneration("captures", 2)
			hashes := f.hashFiles("baselines", test.unchangedDirectory)
			for _, command := range test.commands {
				args := strings.Fields(strings.ReplaceAll(command, "SHOT", string(f.shots[0])))
				output := getCombinedOutput(f.newProcess(args...).ExpectExitCode(f, exitFail, exitError))
				if !strings.Contains(output, "written by a newer Redline") {
					t.Fatalf("%s printed: %s", command, output)
				}
				if !maps.Equal(hashes, f.hashFiles("baselines", test.unchangedDirectory)) {
					t.Fatalf("%s changed a file", command)
				}
			}
		})
	}
}
