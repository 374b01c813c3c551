package source

import "golang.org/x/sys/windows"

// freeBytes is the room that is left on a folder's disk, or 0 if that is unknown.
func freeBytes(folder string) int64 {
	var free uint64
	name, err := windows.UTF16PtrFromString(folder)
	if err != nil || windows.GetDiskFreeSpaceEx(name, &free, nil, nil) != nil {
		return 0
	}
	return int64(free)
}
