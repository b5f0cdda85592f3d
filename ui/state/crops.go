package state

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"redline/compare"
)

// Crops exports the selected region as a PNG that shows it before, after and annotated.
type Crops struct {
	session    *Session
	list       *ShotList
	comparison *Comparison
}

// SaveCrop writes the crop to the user's Downloads directory.
func (c *Crops) SaveCrop() {
	c.exportCrop(func(png []byte, baseName string) (string, error) {
		path, err := writeDownload(png, baseName)
		return "Saved " + filepath.Base(path) + " in Downloads", err
	})
}

// CopyCrop passes the crop to copyImage in the background, and saves it instead if that fails.
func (c *Crops) CopyCrop(copyImage func(png []byte) error) {
	c.exportCrop(func(png []byte, baseName string) (string, error) {
		if copyImage(png) == nil {
			return "Copied the change. Paste it into a pull request.", nil
		}
		path, err := writeDownload(png, baseName)
		return "The clipboard took no picture (on Linux that needs xclip or wl-clipboard), so it is in Downloads as " + filepath.Base(path), err
	})
}

// exportCrop calls write in the background, and shows the message that it returns.
func (c *Crops) exportCrop(write func(png []byte, baseName string) (message string, err error)) {
	source := c.comparison.Scene
	region, _ := c.comparison.CurrentRegion()
	shotName := strings.ReplaceAll(c.session.Labels.Label(c.list.Current), "/", "-")
	baseName := strings.TrimPrefix(fmt.Sprintf("%s-change-%d", shotName, c.comparison.ChangeIndex+1), "-")
	runTask(c.session, func(context.Context) (string, error) {
		var png bytes.Buffer
		if err := compare.EncodePNG(&png, source.CropRegion(region.Box)); err != nil {
			return "", err
		}
		return write(png.Bytes(), baseName)
	}, c.session.toasts.ShowMessage)
}

// writeDownload appends a number to baseName if necessary, and never overwrites a file.
func writeDownload(png []byte, baseName string) (path string, err error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	directory := filepath.Join(home, "Downloads")
	if err := os.MkdirAll(directory, 0o777); err != nil {
		return "", err
	}
	path = filepath.Join(directory, baseName+".png")
	for suffix := 2; ; suffix++ {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) {
			path = filepath.Join(directory, fmt.Sprintf("%s (%d).png", baseName, suffix))
			continue
		}
		if err != nil {
			return "", err
		}
		_, err = file.Write(png)
		return path, errors.Join(err, file.Close())
	}
}
