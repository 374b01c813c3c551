//go:build linux || darwin || freebsd

package source

import "syscall"

// freeBytes is the room that is left on a folder's disk, or 0 if that is unknown.
func freeBytes(folder string) int64 {
	var disk syscall.Statfs_t
	if syscall.Statfs(folder, &disk) != nil {
		return 0
	}
	return int64(disk.Bavail) * int64(disk.Bsize) //nolint:unconvert // the types differ between systems
}
