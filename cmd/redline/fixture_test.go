package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"redline/internal/baseline"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/internal/testpage"
	"redline/store"
)

// fixture is a project on which tests run the built command line while they inject faults.
// A generation is a numbered set of images, one for each shot.
type fixture struct {
	testpage.Project
	binary testpage.Binary
	shots  []shot.Name
}

// newFixture seals generation 0 as the baselines.
func newFixture(project testpage.Project, binary testpage.Binary, shotCount int) fixture {
	f := fixture{Project: project, binary: binary}
	for i := range shotCount {
		f.shots = append(f.shots, shot.Name(fmt.Sprintf("suite-%d/shot-%d", i%3, i)))
	}
	f.writeGeneration("baselines", 0)
	f.WriteFile("redline.yaml", []byte("mode: exact\n"))
	f.runCommand(exitPass, "init")
	return f
}

// encodeGeneration returns an image file for each shot, which no other shot or generation has.
func (f fixture) encodeGeneration(generation int) (files [][]byte) {
	page := testpage.Page{Width: 60, Rows: 1, TextColor: testpage.ColorFromHex(uint32(generation) * 0x030711)}
	data := page.PNG()
	for i := range f.shots {
		files = append(files, testpage.WithUniqueHash(data, i))
	}
	return files
}

func (f fixture) writeGeneration(directory string, generation int) {
	for i, file := range f.encodeGeneration(generation) {
		f.WriteFile(directory+"/"+string(f.shots[i])+".png", file)
	}
}

func (f fixture) newProcess(args ...string) *testpage.Process {
	return f.binary.NewProcess(f.Project, args...)
}

func (f fixture) runCommand(expectedExitCode int, args ...string) *testpage.Process {
	f.Helper()
	return f.newProcess(args...).ExpectExitCode(f, expectedExitCode)
}

func (f fixture) listDecisions() (decisions []record.Decision) {
	output := f.runCommand(exitPass, "log", "-n", "0", "--json").Out.Bytes()
	f.RequireNoError(json.Unmarshal(output, &decisions))
	return decisions
}

func (f fixture) readBaseline(name shot.Name) []byte {
	return f.ReadFile("baselines/" + string(name) + ".png")
}

// countBaselines returns how many baselines belong to each of generations, and fails if any belongs to none.
func (f fixture) countBaselines(generations ...int) []int {
	f.Helper()
	counts := make([]int, len(generations))
	total := 0
	for index, generation := range generations {
		for i, file := range f.encodeGeneration(generation) {
			if slices.Equal(f.readBaseline(f.shots[i]), file) {
				counts[index]++
				total++
			}
		}
	}
	if total < len(f.shots) {
		f.Fatalf("of %d baselines, only %v belong to the generations %v", len(f.shots), counts, generations)
	}
	return counts
}

// requireGeneration requires that every baseline belongs to generation and matches its seal, with no other files.
func (f fixture) requireGeneration(generation int) {
	f.Helper()
	f.countBaselines(generation)
	for _, name := range f.shots {
		seal, err := baseline.ParseSeal(f.ReadFile(baseline.SealPath(name)))
		f.RequireNoError(err)
		if seal.Hash != record.HashBytes(f.readBaseline(name)) {
			f.Fatalf("the seal of %s is for another image", name)
		}
	}
	if hashes := f.hashFiles("baselines", store.SealsDir); len(hashes) != 2*len(f.shots) {
		f.Fatalf("the baselines and seals are %v", slices.Sorted(maps.Keys(hashes)))
	}
}

// hashFiles returns the hash of each file in directories, except lock files, by its path in the project.
func (f fixture) hashFiles(directories ...string) map[string]record.Hash {
	hashes := map[string]record.Hash{}
	addHash := func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(path, ".lock") {
			hashes[path] = record.HashBytes(f.ReadFile(path))
		}
		return err
	}
	for _, directory := range directories {
		f.RequireNoError(fs.WalkDir(os.DirFS(f.Dir), directory, addHash))
	}
	return hashes
}

func getCombinedOutput(process *testpage.Process) string {
	return process.Out.String() + process.Err.String()
}
