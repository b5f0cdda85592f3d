package baseline

import (
	"strings"

	"redline/capture/dom"
	"redline/capture/layout"
	"redline/internal/config"
	"redline/internal/shot"
	"redline/store"
)

// FileKind is the role of a file that Redline commits.
type FileKind string

// The kinds of file.
const (
	FileBaseline    FileKind = "baseline"
	FileSeal        FileKind = "seal"
	FileSettings    FileKind = "settings"
	FileDOMSnapshot FileKind = "snapshot"
)

// ClassifyOwnFile returns the kind of one of Redline's own files, and its shot. The kind is "" for any other file.
func ClassifyOwnFile(settings config.Config, path string) (FileKind, shot.Name) {
	imagePath, isInBaselines := strings.CutPrefix(path, settings.Baselines+"/")
	sealPath, isInSeals := strings.CutPrefix(path, store.SealsDir+"/")
	sealStem, isJSON := strings.CutSuffix(sealPath, ".json")
	snapshotStem, isSnapshot := strings.CutSuffix(sealPath, dom.FileExtension)
	switch {
	case path == config.FileName || isJSON && strings.HasPrefix(path, SharedSealsDirectory+"/"):
		return FileSettings, ""
	case isInBaselines && shot.IsImage(imagePath) && shot.FromPath(imagePath).Validate() == nil:
		return FileBaseline, shot.FromPath(imagePath)
	case isInSeals && isJSON && shot.NormalizeName(sealStem).Validate() == nil:
		return FileSeal, shot.NormalizeName(sealStem)
	case isInSeals && isSnapshot && shot.NormalizeName(snapshotStem).Validate() == nil:
		return FileDOMSnapshot, shot.NormalizeName(snapshotStem)
	}
	return "", ""
}

// ClassifyFile is ClassifyOwnFile that also knows other tools' baselines.
func (s *Set) ClassifyFile(path string) (FileKind, shot.Name) {
	if name := layout.ShotNameFromPath(path); s.external[name].Path == path {
		return FileBaseline, name
	}
	return ClassifyOwnFile(s.Snapshot.Config, path)
}
