package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"redline/internal/shot"
	"redline/internal/testpage"
)

func TestUnusualFileNames(t *testing.T) {
	f := fixture{Project: testpage.NewProject(t), binary: findBinary(t)}
	files := []string{
		"two  words/ a b .png", "caf\u00e9/composed \u00e9.png", "cafe\u0301/decomposed e\u0301.png", "履歴書/한글.png", "страница/عربي 🙂.png",
		"LOUD.PNG", "photo.JPeG", "-dash [1] {a,b} 100%.png", strings.Repeat("x", 250) + ".png", strings.Repeat("é", 125) + ".png",
	}
	writeCaptures := func(generation int) {
		for _, file := range files {
			f.WriteFile("captures/"+file, testpage.Page{Rows: 1, Banner: 30 * generation}.PNG())
		}
	}
	writeCaptures(0)
	ignoredFiles := []string{
		".DS_Store", "._LOUD.PNG", "._LOUD.json", "LOUD.PNG.tmp", "LOUD.PNG~", "~$LOUD.png", "Thumbs.db", "a/.keep", "b/.keep",
	}
	for _, directory := range []string{"captures", "baselines", ".redline/seals"} {
		for _, ignoredFile := range ignoredFiles {
			f.WriteFile(directory+"/"+ignoredFile, []byte("not an image"))
		}
		for link, target := range map[string]string{"here": ".", "up": "..", "self.png": "self.png", "a/b": "../b", "b/a": "../a"} {
			f.RequireNoError(os.Symlink(target, filepath.Join(f.Dir, directory, link)))
		}
	}
	f.runCommand(exitPass, "init")
	f.InitRepository()
	f.runCommand(exitPass, "approve", "--all")
	f.RunGit("add", "--all")
	f.RunGit("commit", "-qm", "Baselines")
	writeCaptures(1)
	f.runCommand(exitFail, "check", "--report", "report")
	f.runCommand(exitFail, "import", "report")
	for _, file := range files {
		f.runCommand(exitPass, "ignore", "add", "--", file, "1,1,5,5")
		f.runCommand(exitPass, "approve", "--", string(shot.FromPath(file)))
	}
	f.runCommand(exitPass, "undo")
	f.runCommand(exitPass, "redo")
	f.runCommand(exitPass, "prune", "--keep", "0")
	f.runCommand(exitPass, "verify")
	if output := f.runCommand(exitPass, "check").Out.String(); !strings.HasSuffix(output, " 10 identical.\n") {
		t.Fatal(output)
	}

	for reason, names := range map[string][]string{
		`"Straße" and "strasse" differ only in case`: {"Straße", "strasse"},
		`"ΟΔΟΣ" and "οδος" differ only in case`:      {"ΟΔΟΣ", "οδος"},
		`"loud" and "LOUD" differ only in case`:      {"loud"},
		"are captures of one shot":                   {"cafe\u0301/composed e\u0301"},
		"a name can have 250 bytes":                  {strings.Repeat("x", 251)},
		"not valid UTF-8":                            {"latin\xe9"},
	} {
		for _, name := range names {
			f.WriteFile("captures/"+name+".png", testpage.Page{Rows: 1}.PNG())
		}
		if output := f.runCommand(exitError, "check").Out.String(); !strings.Contains(output, reason) {
			t.Errorf("the output is %s, expected %s", output, reason)
		}
		if output := f.runCommand(exitPass, "approve", "--all").Out.String(); !strings.Contains(output, "Nothing was changed") {
			t.Errorf("%q: %s", names, output)
		}
		for _, name := range names {
			f.RequireNoError(os.Remove(filepath.Join(f.Dir, "captures", name+".png")))
		}
		f.runCommand(exitPass, "check")
	}
	f.runCommand(exitFail, "baselines", "promote", "default", "phone") // makes the longest names exceed the length limit
	output := f.runCommand(exitFail, "baselines", "promote", "default", "Phone").Out.String()
	if !strings.Contains(output, `"LOUD@Phone" and "LOUD@phone" differ only in case`) {
		t.Fatal(output)
	}
}
