//go:build unix

package main

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"redline/internal/testpage"
	"redline/store"
)

// exitSignaled is the exit code that os.ProcessState reports for a process that a signal ended.
const exitSignaled = -1

// killStats counts the stages at which one command was killed.
type killStats struct {
	// duration is that of the command's last complete run. Kills are distributed uniformly over it.
	duration  time.Duration
	killCount int
	// writtenCount counts the kills that came after the command's first write.
	writtenCount int
	// recoveredCount counts the kills that left a decision for the next command to finish.
	recoveredCount int
	// mixedCount counts the kills that left some baselines old and some new, until the next command.
	mixedCount int
}

type killFixture struct {
	fixture
	random          *rand.Rand
	killsPerCommand int
	stats           map[string]*killStats
	// undoStack holds the generations that undo would go back through, the current one last.
	undoStack []int
}

// TestKills sends SIGKILL at seeded random moments. KILLS sets how many times.
func TestKills(t *testing.T) {
	const shotCount, commandCount = 24, 5
	killCount, err := strconv.Atoi(cmp.Or(os.Getenv("KILLS"), "30"))
	if err != nil {
		t.Fatal(err)
	}
	binary := testpage.BuildBinary(t)
	f := &killFixture{
		fixture:         newFixture(testpage.NewProject(t), binary, shotCount),
		random:          rand.New(rand.NewPCG(1, 1)),
		killsPerCommand: killCount / commandCount,
		stats:           map[string]*killStats{},
		undoStack:       []int{0},
	}
	ciProject := newFixture(testpage.NewProject(t), binary, shotCount)
	for round := 1; round == 1 || f.needsMoreKills(); round++ {
		f.runRound(ciProject, 2*round)
	}
	for len(f.undoStack) > 1 {
		f.runCommand(exitPass, "undo")
		f.undoStack = f.undoStack[:len(f.undoStack)-1]
		f.requireGeneration(f.getCurrentGeneration())
	}
	for command, stats := range f.stats {
		t.Logf("%s: %d kills, %d after it had begun to write, %d with a decision to finish, %d with baselines half replaced",
			command, stats.killCount, stats.writtenCount, stats.recoveredCount, stats.mixedCount)
		if f.killsPerCommand >= 100 && stats.writtenCount == 0 {
			t.Errorf("no kill of %s came after its first write", command)
		}
	}
}

func (f *killFixture) getCurrentGeneration() int { return f.undoStack[len(f.undoStack)-1] }

func (f *killFixture) needsMoreKills() bool {
	for _, stats := range f.stats {
		if stats.killCount < f.killsPerCommand {
			return true
		}
	}
	return false
}

// runRound calls runAndKill for each command, with generation as the captures and the next one as CI's.
func (f *killFixture) runRound(ciProject fixture, generation int) {
	f.writeGeneration("captures", generation)
	f.runAndKill(f.undoStack, "check")
	f.runCommand(exitFail, "check")

	approvedStack := append(slices.Clone(f.undoStack), generation)
	if !f.runAndKill(approvedStack, "approve", "--all") {
		f.runCommand(exitPass, "approve", "--all")
		f.undoStack = approvedStack
	}
	f.runAndKill(f.undoStack[:len(f.undoStack)-1], "undo")

	reportDirectory := filepath.Join(ciProject.Dir, "report")
	ciProject.writeGeneration("captures", generation+1)
	ciProject.runCommand(exitFail, "check", "--report", reportDirectory)
	f.runAndKill(f.undoStack, "import", reportDirectory)
	f.runCommand(exitFail, "import", reportDirectory)

	f.runAndKill(f.undoStack, "prune", "--keep", "0")
}

// runAndKill starts a command that would change the undo stack to nextStack, kills it, and checks the
// project's consistency. It reports whether the command's decision was applied.
func (f *killFixture) runAndKill(nextStack []int, args ...string) (applied bool) {
	if f.stats[args[0]] == nil {
		f.stats[args[0]] = &killStats{}
	}
	stats := f.stats[args[0]]
	oldGeneration := f.getCurrentGeneration()
	newGeneration := nextStack[len(nextStack)-1]
	changesBaselines := oldGeneration != newGeneration
	oldDecisions := f.listDecisions()
	oldHashes := f.hashFiles(store.Dir)

	killed := f.runWithKillTimer(stats, args)
	if killed && !maps.Equal(oldHashes, f.hashFiles(store.Dir)) {
		stats.writtenCount++
	}
	counts := f.countBaselines(oldGeneration, newGeneration)
	if changesBaselines && counts[0] > 0 && counts[1] > 0 {
		stats.mixedCount++
	}
	output := f.runCommand(exitPass, "verify").Err.String()
	if strings.Contains(output, "is now finished") {
		stats.recoveredCount++
	} else if strings.Contains(output, "redline:") {
		f.Fatalf("after %v: %s", args, output)
	}

	decisions := f.listDecisions()
	addedCount := len(decisions) - len(oldDecisions)
	keepsHistory := (addedCount == 0 || addedCount == 1) && reflect.DeepEqual(decisions[addedCount:], oldDecisions)
	lostDecision := !killed && changesBaselines && addedCount == 0
	if !keepsHistory || lostDecision {
		f.Fatalf("after %v the decisions changed from %v to %v", args, oldDecisions, decisions)
	}
	if addedCount == 1 {
		f.undoStack = nextStack
	}
	f.requireGeneration(f.getCurrentGeneration())
	return addedCount == 1
}

// runWithKillTimer runs a command, and reports whether it was killed. One run in five has no timer, so that
// stats.duration stays current.
func (f *killFixture) runWithKillTimer(stats *killStats, args []string) (killed bool) {
	process := f.newProcess(args...)
	start := time.Now()
	f.RequireNoError(process.Start())
	delay := time.Duration(f.random.Float64() * float64(stats.duration))
	if stats.duration > 0 && stats.killCount < f.killsPerCommand && f.random.IntN(5) > 0 {
		timer := time.AfterFunc(delay, func() { _ = process.Process.Kill() })
		defer timer.Stop()
	}
	process.ExpectExitCode(f, exitPass, exitFail, exitSignaled)
	if process.ProcessState.Exited() {
		stats.duration = time.Since(start)
		return false
	}
	stats.killCount++
	return true
}
