package source

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// linkedTree is a folder in which links to other folders are followed, unless they loop.
type linkedTree struct {
	fs.StatFS
	root     string
	resolved map[string]string // the real path of each folder that was asked for
}

func newLinkedTree(root string) *linkedTree {
	return &linkedTree{StatFS: os.DirFS(root).(fs.StatFS), root: root, resolved: map[string]string{}}
}

// ReadDir finds nothing in a folder that holds one of those on the way to it.
func (t *linkedTree) ReadDir(name string) ([]fs.DirEntry, error) {
	for above := path.Clean(name); above != "."; {
		above = path.Dir(above)
		if strings.HasPrefix(t.resolve(above), t.resolve(name)) {
			return nil, nil
		}
	}
	return fs.ReadDir(t.StatFS, name)
}

// resolve returns a folder's path without links, and with a separator at its end.
func (t *linkedTree) resolve(folder string) string {
	if known, ok := t.resolved[folder]; ok {
		return known
	}
	resolved := filepath.Join(t.root, folder)
	if info, err := os.Lstat(resolved); err == nil && info.IsDir() && path.Clean(folder) != "." {
		resolved = t.resolve(path.Dir(path.Clean(folder))) + info.Name() // which spares a walk from the top for each partition
	} else if target, err := filepath.EvalSymlinks(resolved); err == nil { // reading it reports the error
		resolved = target
	}
	const separator = string(filepath.Separator)
	t.resolved[folder] = strings.TrimSuffix(resolved, separator) + separator
	return t.resolved[folder]
}

// eachOnce keeps one name of a file that several folders lead to: the one without links, or else the first.
func (t *linkedTree) eachOnce(names []string) []string {
	var kept []string
	places := make(map[string]int, len(names))
	for _, name := range names {
		resolved := t.resolve(path.Dir(name)) + path.Base(name)
		switch place, seen := places[resolved]; {
		case !seen:
			places[resolved] = len(kept)
			kept = append(kept, name)
		case resolved == t.resolve(".")+filepath.FromSlash(name):
			kept[place] = name
		}
	}
	return kept
}
