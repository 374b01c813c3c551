package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/catalog"
)

// Tree is all that a folder holds, with the hidden files and markers that List skips.
type Tree struct {
	// Root is the folder as a pattern spells it, with a last slash.
	Root string
	// Objects are sorted by their keys, which start at Root.
	Objects []Object
	OnDisk  bool
}

// Tree lists a folder on disk, in a bucket or in a stage, once. It opens no file.
func (r Resolver) Tree(ctx context.Context, root string) (Tree, error) {
	if root == "" {
		return Tree{}, errors.New(`an empty text names no folder; write "." for the working directory`)
	}
	if shown, query, _ := strings.Cut(root, "?"); urlStart().MatchString(root) && strings.Contains(query, "=") {
		return Tree{}, fmt.Errorf("%s: take the query off the URL, and give credentials in the environment", shown)
	}
	tree := Tree{Root: strings.TrimSuffix(filepath.ToSlash(root), "/") + "/"}
	var err error
	switch {
	case InStage(root):
		err = r.addStaged(ctx, &tree)
	case urlStart().MatchString(root):
		err = r.addObjects(ctx, &tree)
	default:
		tree.OnDisk = true
		err = tree.addFolder(ctx, "", nil)
	}
	if err != nil {
		return Tree{}, fmt.Errorf("%s: %w", root, err)
	}
	tree.Objects = withoutFolders(tree.Objects)
	return tree, nil
}

// HoldsData reports whether List would take a file at this path below a folder.
func HoldsData(key string) bool { return !skipped("", key) }

// SplitStaged splits @DATABASE.SCHEMA.STAGE/PATH.
func SplitStaged(pattern string) (catalog.StagePath, error) {
	parts := stagePattern().FindStringSubmatch(pattern)
	name, err := catalog.ParseObjectName(parts[1])
	return catalog.StagePath{Stage: name, Path: parts[2]}, err
}

func (t *Tree) add(folder string, object Object) {
	if key, inside := strings.CutPrefix(object.Key, folder); inside {
		object.Key = key
		t.Objects = append(t.Objects, object)
	}
}

func (r Resolver) addObjects(ctx context.Context, tree *Tree) error {
	bucket, _, folder, err := r.openBucket(ctx, tree.Root)
	if err != nil {
		return err
	}
	return bucket.List(ctx, folder, false, func(object Object) { tree.add(folder, object) })
}

func (r Resolver) addStaged(ctx context.Context, tree *Tree) error {
	folder, err := SplitStaged(tree.Root)
	if err != nil {
		return err
	}
	if r.Stages == nil {
		return errors.New("reading a stage needs a Snowflake account")
	}
	listed, err := r.Stages.List(ctx, folder)
	for _, file := range listed {
		tree.add(folder.Path, Object{Key: file.Path, Size: file.Size, Modified: file.Modified, Version: file.MD5})
	}
	return err
}

// addFolder follows links, but not to a folder that it is already inside.
func (t *Tree) addFolder(ctx context.Context, folder string, parents []fs.FileInfo) error {
	self, err := os.Stat(t.Root + folder)
	if err != nil || slices.ContainsFunc(parents, func(parent fs.FileInfo) bool { return os.SameFile(parent, self) }) {
		return err
	}
	entries, err := os.ReadDir(t.Root + folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		key := path.Join(folder, entry.Name())
		info, err := os.Stat(t.Root + key)
		switch {
		case errors.Is(err, fs.ErrNotExist): // a broken link, or a file that has just been moved
		case err != nil:
			return err
		case info.Mode().IsRegular():
			t.add("", Object{Key: key, Size: info.Size(), Modified: info.ModTime()})
		case info.IsDir():
			if err := t.addFolder(ctx, key, append(parents, self)); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}
