//go:build unix

package filestat

import "golang.org/x/sys/unix"

// ReadStamp returns the stamp of the file at path.
func ReadStamp(path string) (Stamp, error) {
	var info unix.Stat_t
	err := unix.Stat(path, &info)
	return Stamp{Size: info.Size, ModifyTime: info.Mtim.Nano(), ChangeTime: info.Ctim.Nano(), Inode: info.Ino}, err
}
