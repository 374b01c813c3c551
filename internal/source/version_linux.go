package source

import (
	"fmt"
	"io/fs"
	"syscall"
	"time"
)

// rewriteMark changes when a file is written or replaced, even if its modification time is set back.
// So does the time that it returns.
func rewriteMark(info fs.FileInfo) (string, time.Time) {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return "", info.ModTime()
	}
	return fmt.Sprintf("-%d-%d", stat.Ino, stat.Ctim.Nano()), time.Unix(stat.Ctim.Unix())
}
