// Package startup shortens the start of the process, which is most of the time that a small file takes.
package startup

import (
	"regexp"
	"runtime"
	"runtime/debug"
	"sync"
)

// The libraries allocate just enough while they initialise to start a collection, which then slows
// them and frees little. This puts the first one off from 4 MB to 16 MB; later ones come as usual.
// It runs before most of them, because Go takes a package only after all that it imports.
func init() {
	usual := debug.SetGCPercent(400)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

// Regexp compiles a pattern when it is first needed. A run needs few of the many that packages declare.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
