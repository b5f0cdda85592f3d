package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"redline/compare"
	"redline/compare/decode"
	"redline/compare/raster"
	"redline/internal/fileretry"
	"redline/internal/filestat"
	"redline/internal/imagefile"
	"redline/internal/record"
)

const (
	imagesDirectory = LocalDir + "/images-v1"
	// damagedSuffix is appended to the name of an image file that no longer has its hash.
	damagedSuffix = ".damaged"
)

// ErrImageUnavailable is returned for an image that should be stored and is missing or damaged.
var ErrImageUnavailable = errors.New("the stored copy is missing or damaged; run a check to store it again")

func getImagePath(hash record.Hash) string {
	return imagesDirectory + "/" + string(hash[:2]) + "/" + string(hash)
}

// HasImage reports whether an image is stored.
func (s *Store) HasImage(hash record.Hash) bool {
	return hash.IsValid() && s.IsRegularFile(getImagePath(hash))
}

func (s *Store) hasImageOfSize(hash record.Hash, size int64) bool {
	info, err := os.Stat(s.Abs(getImagePath(hash)))
	return err == nil && info.Size() == size
}

// PutImage stores data under its hash. It does not sync the file: a decision does that for the images
// that it depends on, and GetImage checks what it reads.
func (s *Store) PutImage(data []byte) (record.Hash, error) {
	hash := record.HashBytes(data)
	if s.hasImageOfSize(hash, int64(len(data))) {
		return hash, nil
	}
	if err := s.ensureLocalDirectory(); err != nil {
		return "", err
	}
	return hash, s.replaceFile(getImagePath(hash), data)
}

// PutVerifiedImage stores the bytes of the image at path. If they are not a whole image, it returns
// an error and an Image that has a hash and no size.
func (s *Store) PutVerifiedImage(path string, data []byte) (record.Image, error) {
	hash, err := s.PutImage(data)
	if err != nil {
		return record.Image{Path: path}, err
	}
	size, err := decode.VerifySize(data)
	if err != nil {
		return record.Image{Path: path, Hash: hash}, err
	}
	return record.Image{Path: path, Hash: hash, Width: size.X, Height: size.Y}, nil
}

// GetImage returns a stored image's bytes.
func (s *Store) GetImage(hash record.Hash) ([]byte, error) {
	if !hash.IsValid() {
		return nil, ErrImageUnavailable
	}
	path := s.Abs(getImagePath(hash))
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrImageUnavailable
	}
	if err == nil && record.HashBytes(data) != hash {
		_ = fileretry.Rename(path, path+damagedSuffix) // so that the next check stores it again
		return nil, ErrImageUnavailable
	}
	return data, err
}

// ReadImageFile returns a stored image under the path that it was read from.
func (s *Store) ReadImageFile(image record.Image) (compare.File, error) {
	data, err := s.GetImage(image.Hash)
	if err != nil {
		return compare.File{}, fmt.Errorf("%s: %w", image.Path, err)
	}
	return compare.File{Name: image.Path, Data: data}, nil
}

// ReadImagePair is ReadImageFile for two images.
func (s *Store) ReadImagePair(first, second record.Image) (firstFile, secondFile compare.File, err error) {
	if firstFile, err = s.ReadImageFile(first); err == nil {
		secondFile, err = s.ReadImageFile(second)
	}
	return firstFile, secondFile, err
}

// DecodeImage returns a stored image's pixels.
func (s *Store) DecodeImage(image record.Image) (*raster.Image, error) {
	file, err := s.ReadImageFile(image)
	if err != nil {
		return nil, err
	}
	return file.Decode()
}

// syncImage makes sure that a stored image is intact and on the disk.
func (s *Store) syncImage(hash record.Hash) error {
	if _, err := s.GetImage(hash); err != nil {
		return err
	}
	return syncFile(os.OpenFile(s.Abs(getImagePath(hash)), os.O_RDWR, 0))
}

// FileCacheEntry is the state of an image file when it was last read.
type FileCacheEntry struct {
	record.Image
	Stamp filestat.Stamp `json:"stamp"`
	// Trusted is set if the file must be unchanged for as long as its stamp is.
	Trusted bool `json:"proven"`
}

// IngestFile stores the image file at path, unless cached shows that it is stored already. A file
// that is not a whole image gives an error, and still has its hash if it could be read.
func (s *Store) IngestFile(path string, cached FileCacheEntry) (FileCacheEntry, error) {
	now := time.Now()
	entry := FileCacheEntry{Image: record.Image{Path: path}}
	entry.Stamp, _ = filestat.ReadStamp(s.Abs(path)) // reading reports the same errors
	if cached.Trusted && cached.Stamp == entry.Stamp && s.hasImageOfSize(cached.Hash, cached.Stamp.Size) {
		return cached, nil
	}
	data, err := imagefile.Read(s.Abs(path))
	if err == nil {
		entry.Image, err = s.PutVerifiedImage(path, data)
	}
	if err != nil {
		return entry, fmt.Errorf("%s: %w", path, err)
	}
	entry.Trusted = entry.Stamp.DetectsWritesAfter(now)
	return entry, nil
}
