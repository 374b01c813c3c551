//go:build !(linux || darwin || freebsd || netbsd)

package source

import (
	"io/fs"
	"time"
)

// rewriteMark is empty where listing a file does not tell when it last changed.
func rewriteMark(info fs.FileInfo) (string, time.Time) { return "", info.ModTime() }
