// Package source lists, opens and decompresses files, wherever they are kept.
package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// File is one listed file. Listing opens nothing but the directories of zip archives.
type File struct {
	// Name is the path or URL as shown to users, with forward slashes.
	Name     string
	Size     int64
	Modified time.Time
	// Version changes when the content does.
	Version string

	// placed is when a file on disk was last written or moved, whatever time it was then given.
	placed time.Time
	stored object
}

// Written is when the file got its content. Unlike Modified, it also shows a backup that was put back.
func (f File) Written() time.Time {
	if f.placed.IsZero() {
		return f.Modified
	}
	return f.placed
}

// object is a file in the place where it is kept.
type object interface {
	// open returns the bytes as stored. A reader that is also an io.ReaderAt should fetch
	// no large file before its first Read, so that reading a footer costs only the footer.
	open(ctx context.Context) (io.ReadCloser, error)
}

// OpenRaw returns the file's bytes as stored, compressed or not.
func (f File) OpenRaw(ctx context.Context) (io.ReadCloser, error) {
	if err := ctx.Err(); err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	return f.stored.open(ctx)
}

// Location identifies the file however it was named: its absolute path, or its URL.
func (f File) Location() string {
	if path, local := f.LocalPath(); local {
		return path
	}
	return f.Name
}

// List returns the files that the patterns match, each once, sorted by name. Only the proven
// patterns may match nothing. With maxFiles above 0 only that many of the newest are kept, and
// partial says whether any were left out.
func (r Resolver) List(ctx context.Context, patterns []string, maxFiles int, proven ...string) (files []File, partial bool, err error) {
	if len(patterns) == 0 {
		return nil, false, errors.New("no files were named; give at least one path, folder or glob")
	}
	seen := map[string]bool{}
	for _, pattern := range patterns {
		matches, err := r.matchUnpacked(ctx, pattern)
		if drained := errors.Is(err, ErrNoMatch) && slices.Contains(proven, pattern); err != nil && !drained {
			return nil, false, err
		}
		files = slices.Grow(files, len(matches))
		for _, file := range matches {
			if !seen[file.Location()] {
				seen[file.Location()] = true
				files = append(files, file)
			}
		}
	}
	if partial = maxFiles > 0 && len(files) > maxFiles; partial {
		slices.SortFunc(files, oldestFirst)
		files = slices.Clone(files[len(files)-maxFiles:])
	}
	slices.SortFunc(files, byName)
	return files, partial, nil
}

func byName(a, b File) int { return cmp.Compare(a.Name, b.Name) }

func oldestFirst(a, b File) int {
	return cmp.Or(a.arrival().Compare(b.arrival()), byName(a, b))
}

// arrival is unknown on disk, where a checkout gives every file the same time.
func (f File) arrival() time.Time {
	if _, local := f.LocalPath(); local {
		return time.Time{}
	}
	return f.Modified
}

// PortablePath is the file's path as it is on any machine: a URL, or a path from the working folder.
func (f File) PortablePath() string {
	if at, staged := f.Staged(); staged && at.Stage.External() {
		return strings.TrimSuffix(at.Stage.URL, "/") + "/" + at.Path
	}
	if !filepath.IsAbs(f.Name) {
		return f.Name
	}
	folder, _ := os.Getwd() // without one, Rel fails
	if relative, err := filepath.Rel(folder, f.Name); err == nil {
		return filepath.ToSlash(relative)
	}
	return f.Name
}
