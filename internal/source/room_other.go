//go:build !(linux || darwin || freebsd || windows)

package source

func freeBytes(string) int64 { return 0 }
