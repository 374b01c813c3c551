package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/sync/errgroup"
)

// diskFile is a file on this machine.
type diskFile struct {
	name string
	path string // absolute
	size int64
	// regular is false for a pipe, such as /dev/stdin.
	regular bool
}

// LocalPath returns the absolute path of a file on this machine's disk. For a member of an
// archive the path goes on inside the archive, so it identifies the file and cannot be opened.
func (f File) LocalPath() (string, bool) {
	if member, isMember := f.stored.(*zipMember); isMember {
		if archive, local := member.in.LocalPath(); local {
			return filepath.Join(archive, member.Path), true
		}
	}
	file, local := f.stored.(diskFile)
	return file.path, local
}

func (d diskFile) open(context.Context) (io.ReadCloser, error) {
	if d.regular && 0 < d.size && d.size < smallFile {
		return d.openSmall()
	}
	return d.openAny()
}

func (d diskFile) openAny() (io.ReadCloser, error) {
	flags := os.O_RDONLY
	if d.regular {
		flags |= syscall.O_NONBLOCK // means nothing to such a file, and spares Go from switching it on and off
	}
	file, err := os.OpenFile(d.path, flags, 0)
	if err != nil {
		return nil, readError(d.name, err)
	}
	// Readers of a large file trust its listed size; a small one is read to its end.
	if d.size >= smallFile {
		if info, err := file.Stat(); err != nil || info.Size() != d.size {
			_ = file.Close()
			return nil, fmt.Errorf("%s: the file changed after it was listed; run again once it is fully written", d.name)
		}
	}
	return file, nil
}

func readError(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: cannot be read: %w", name, err)
}

func onDisk(name, path string, info fs.FileInfo) File {
	name = filepath.ToSlash(name)
	mark, placed := rewriteMark(info)
	return File{
		Name:     name,
		Size:     info.Size(),
		Modified: info.ModTime(),
		Version:  strconv.FormatInt(info.Size(), 10) + "-" + strconv.FormatInt(info.ModTime().UnixNano(), 10) + mark,
		placed:   placed,
		stored:   diskFile{name: name, path: path, size: info.Size(), regular: info.Mode().IsRegular()},
	}
}

// listDisk expands a path, a folder or a glob.
func listDisk(ctx context.Context, pattern string) ([]File, error) {
	if pattern == "" {
		return nil, errors.New(`an empty text names no file; write "." for the working directory`)
	}
	base, glob, info, err := splitAtExisting(filepath.Clean(pattern))
	if err != nil {
		return nil, readError(pattern, err)
	}
	root, err := filepath.Abs(base)
	if err != nil {
		return nil, readError(pattern, err)
	}
	if glob == "" && !info.IsDir() {
		return []File{onDisk(base, root, info)}, nil
	}
	if glob == "" {
		glob = "**"
	}
	if !doublestar.ValidatePattern(glob) {
		return nil, fmt.Errorf("%s: no such file, and as a glob it has an unclosed [ or {", pattern)
	}
	var files []File
	if info.IsDir() {
		if files, err = walkDisk(ctx, base, root, glob); err != nil {
			return nil, err
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s: %w in %s; %s", pattern, ErrNoMatch, root, matchAdvice)
	}
	return files, nil
}

// splitAtExisting takes the longest part of a pattern that exists as it is written, so that
// brackets in a real name are no glob. The rest is the glob, with forward slashes.
func splitAtExisting(pattern string) (base, glob string, info fs.FileInfo, err error) {
	for base = pattern; ; base = filepath.Dir(base) {
		info, err = os.Stat(base)
		if err == nil || errors.Is(err, fs.ErrPermission) || filepath.Dir(base) == base {
			return base, filepath.ToSlash(glob), info, err
		}
		glob = filepath.Join(filepath.Base(base), glob)
	}
}

// walkDisk lists the regular files that a glob matches in the folder base, which is at root.
func walkDisk(ctx context.Context, base, root, glob string) ([]File, error) {
	tree := newLinkedTree(root)
	var matches []string
	err := doublestar.GlobWalk(tree, glob, func(match string, _ fs.DirEntry) error {
		if !skipped(glob, match) {
			matches = append(matches, match)
		}
		return ctx.Err()
	}, doublestar.WithFailOnIOErrors(), doublestar.WithNoHidden())
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		base = filepath.Join(base, pathErr.Path)
	}
	if err != nil {
		return nil, readError(filepath.ToSlash(base), err)
	}
	return statAll(base, root, tree.eachOnce(matches))
}

// statAll works on every core, because with thousands of small files it takes as long as scanning them.
func statAll(base, root string, matches []string) ([]File, error) {
	const batch = 256
	files := make([]File, len(matches))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for start := 0; start < len(matches); start += batch {
		group.Go(func() error {
			for i := start; i < min(start+batch, len(matches)); i++ {
				name, path := filepath.Join(base, matches[i]), filepath.Join(root, matches[i])
				info, err := os.Stat(path)
				if err != nil {
					return readError(filepath.ToSlash(name), err)
				}
				if info.Mode().IsRegular() {
					files[i] = onDisk(name, path, info)
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(files, func(f File) bool { return f.stored == nil }), nil
}
