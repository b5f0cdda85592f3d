package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"redline/internal/record"
	"redline/internal/testpage"
	"redline/store"
)

// requireFileError requires a line of output that names a file of the project and cause.
func requireFileError(t testing.TB, process *testpage.Process, cause string) {
	t.Helper()
	output := getCombinedOutput(process)
	namesCause := regexp.MustCompile(`(\.redline|baselines)/.*: ` + cause).MatchString(output)
	if !namesCause || strings.Contains(output, "damaged") || strings.Contains(output, "redline-tmp") {
		t.Fatalf("%v printed: %s", process.Args[1:], output)
	}
}

// limitFunc limits the bytes that process can write, and returns a function that removes the limit.
type limitFunc func(byteLimit int, process *testpage.Process) (removeLimit func())

// runWithGrowingLimit runs a check and an approval with a higher limit each time, until each succeeds.
func runWithGrowingLimit(f fixture, cause string, setLimit limitFunc) {
	const minIncrement = 8 << 10
	f.writeGeneration("captures", 1)
	for _, args := range [][]string{{"check"}, {"approve", "--all"}} {
		for byteLimit := 0; ; byteLimit += minIncrement + byteLimit/4 {
			process := f.newProcess(args...)
			removeLimit := setLimit(byteLimit, process)
			process.ExpectExitCode(f, exitPass, exitFail, exitError)
			removeLimit()
			succeeded := process.ProcessState.ExitCode() != exitError
			if !succeeded {
				requireFileError(f, process, cause)
			} else if byteLimit == 0 {
				f.Fatalf("%v succeeded with a limit of 0 bytes", args)
			}
			// Even before Redline runs again, the files are all old or all new.
			generation := slices.Index(f.countBaselines(0, 1), len(f.shots))
			f.requireGeneration(generation)
			f.runCommand(exitPass, "verify")
			if succeeded || generation == 1 {
				break
			}
		}
	}
	f.requireGeneration(1)
	f.runCommand(exitPass, "undo")
	f.requireGeneration(0)
}

func TestFileSizeLimit(t *testing.T) {
	const blockSize = 512
	f := newFixture(testpage.NewProject(t), findBinary(t), 4)
	runWithGrowingLimit(f, "file too large", func(byteLimit int, process *testpage.Process) func() {
		script := fmt.Sprintf(`ulimit -f %d; exec "$@"`, byteLimit/blockSize)
		process.Path = "/bin/sh"
		process.Args = append([]string{"sh", "-c", script, "sh"}, process.Args...)
		return func() {}
	})
}

// namespaceBinaryVariable holds the path of the command line in a test that rerunInUserNamespace started.
const namespaceBinaryVariable = "REDLINE_ON_SMALL_DISK"

// rerunInUserNamespace runs the current test in a user namespace, where any user may mount a file system.
func rerunInUserNamespace(t *testing.T) {
	child := exec.Command("/proc/self/exe", "-test.run=^"+t.Name()+"$", "-test.v")
	child.Env = append(os.Environ(), namespaceBinaryVariable+"="+string(findBinary(t)))
	child.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:   syscall.CLONE_NEWUSER,
		Unshareflags: syscall.CLONE_NEWNS,
		UidMappings:  []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings:  []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	output, err := child.CombinedOutput()
	if child.Process == nil || bytes.Contains(output, []byte("--- SKIP")) {
		t.Skipf("this system allows no user namespace: %v %s", err, output)
	}
	if err != nil {
		t.Fatalf("%s", output)
	}
}

func TestFullDisk(t *testing.T) {
	binary := testpage.Binary(os.Getenv(namespaceBinaryVariable))
	if binary == "" {
		rerunInUserNamespace(t)
		return
	}
	project := testpage.NewProject(t)
	if err := syscall.Mount("tmpfs", project.Dir, "tmpfs", 0, "size=2m"); err != nil {
		t.Skip(err)
	}
	defer func() { project.RequireNoError(syscall.Unmount(project.Dir, 0)) }()
	f := newFixture(project, binary, 4)
	fillDisk := func(freeBytes int, _ *testpage.Process) func() {
		var disk syscall.Statfs_t
		f.RequireNoError(syscall.Statfs(f.Dir, &disk))
		f.WriteFile("filler", make([]byte, int(disk.Bavail)*int(disk.Bsize)-freeBytes))
		return func() { f.RequireNoError(os.Remove(filepath.Join(f.Dir, "filler"))) }
	}
	runWithGrowingLimit(f, "no space left on device", fillDisk)

	for generation := 2; generation <= 20; generation++ {
		f.writeGeneration("captures", generation)
		f.runCommand(exitFail, "check")
	}
	removeFiller := fillDisk(0, nil)
	defer removeFiller()
	f.runCommand(exitPass, "prune", "--keep", "1")
	f.runCommand(exitPass, "approve", "--all")
	f.requireGeneration(20)
}

func TestReadOnlyDirectory(t *testing.T) {
	const nobodyID = 65534
	f := newFixture(testpage.NewProject(t), findBinary(t), 4)
	f.writeGeneration("captures", 1)
	f.runCommand(exitFail, "check")
	// File permissions do not apply to root.
	attributes := &syscall.SysProcAttr{}
	if os.Getuid() == 0 {
		attributes.Credential = &syscall.Credential{Uid: nobodyID, Gid: nobodyID}
		f.RequireNoError(os.Chmod(filepath.Dir(f.Dir), 0o755))
		// testscript keeps the binary in a private directory's "bin".
		f.RequireNoError(os.Chmod(filepath.Dir(filepath.Dir(string(f.binary))), 0o755))
	}
	runUnprivileged := func(expectedExitCode int, command string) *testpage.Process {
		process := f.newProcess(strings.Fields(command)...)
		process.SysProcAttr = attributes
		return process.ExpectExitCode(f, expectedExitCode)
	}
	chmodTree := func(directory string, mode fs.FileMode) {
		f.RequireNoError(filepath.WalkDir(filepath.Join(f.Dir, directory), func(path string, _ fs.DirEntry, err error) error {
			return errors.Join(err, os.Chmod(path, mode))
		}))
	}
	defer chmodTree(".", 0o777)
	for _, directory := range []string{"baselines/suite-1", store.SealsDir, store.LocalDir, "."} {
		chmodTree(".", 0o777)
		chmodTree(directory, 0o555)
		requireFileError(f, runUnprivileged(exitError, "approve --all"), "permission denied")
		f.requireGeneration(0)
		runUnprivileged(exitPass, "runs")
	}
	for _, command := range []string{"check", "undo", "prune --keep 0"} {
		requireFileError(f, runUnprivileged(exitError, command), "permission denied")
	}
	chmodTree(".", 0o777)
	runUnprivileged(exitPass, "verify")
	runUnprivileged(exitPass, "approve --all")
	f.requireGeneration(1)
}

func TestCorruptDatabase(t *testing.T) {
	const imageDirectory = store.LocalDir + "/images-v1"
	binary := findBinary(t)
	for command, expectedExitCode := range map[string]int{
		"check":          exitPass,
		"verify":         exitError,
		"runs":           exitPass,
		"approve --all":  exitPass,
		"prune --keep 0": exitPass,
	} {
		f := newFixture(testpage.NewProject(t), binary, 4)
		f.writeGeneration("captures", 1)
		f.runCommand(exitPass, "approve", "--all")
		database := f.ReadFile(store.DatabaseFile)
		clear(database[:2*os.Getpagesize()])
		f.WriteFile(store.DatabaseFile, database)
		imageHashes := f.hashFiles(imageDirectory)
		for path := range imageHashes {
			f.RequireNoError(syscall.Utimes(filepath.Join(f.Dir, path), make([]syscall.Timeval, 2)))
		}
		output := f.runCommand(expectedExitCode, strings.Fields(command)...).Err.String()
		if !strings.Contains(output, "redline.db was damaged, and is now") {
			t.Fatalf("%s printed: %s", command, output)
		}
		f.runCommand(exitPass, "prune", "--keep", "0")
		localHashes := slices.Collect(maps.Values(f.hashFiles(store.LocalDir)))
		if !slices.Contains(localHashes, record.HashBytes(database)) {
			t.Fatalf("after %s, the corrupt database is deleted", command)
		}
		if !maps.Equal(imageHashes, f.hashFiles(imageDirectory)) {
			t.Fatalf("after %s, the corrupt database's images have changed", command)
		}
		f.requireGeneration(1)
		f.writeGeneration("captures", 2)
		f.runCommand(exitFail, "check")
		f.runCommand(exitPass, "approve", "--all")
		f.runCommand(exitPass, "verify")
	}
}
