// Package filestat detects changes to a file from its metadata, without reading it.
package filestat

import "time"

// Stamp is file metadata that differs after any two writes more than timestampResolution apart.
type Stamp struct {
	Size       int64 `json:"size"`
	ModifyTime int64 `json:"modified"`
	// ChangeTime is the inode's ctime, which programs cannot set. It is zero on Windows.
	ChangeTime int64  `json:"changed"`
	Inode      uint64 `json:"inode"`
}

// timestampResolution is the coarsest timestamp resolution of any common file system.
const timestampResolution = 2 * time.Second

// DetectsWritesAfter reports whether any write after readTime is guaranteed to change the stamp.
func (s Stamp) DetectsWritesAfter(readTime time.Time) bool {
	return s.ChangeTime != 0 && readTime.Sub(time.Unix(0, s.ChangeTime)) > timestampResolution
}
