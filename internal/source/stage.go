package source

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/startup"
)

// StageReader reaches the stages of a Snowflake account.
type StageReader interface {
	// Stage returns an error for a stage that the role cannot see.
	Stage(ctx context.Context, name catalog.ObjectName) (*catalog.Stage, error)
	List(ctx context.Context, prefix catalog.StagePath) ([]catalog.StagedFile, error)
	// Download streams a file of an internal stage.
	Download(ctx context.Context, file catalog.StagePath) (io.ReadCloser, error)
}

// Staged is where a file is in a stage.
type Staged struct {
	Stage *catalog.Stage
	Path  string // from the stage's root
}

// Staged locates a file that was named through a stage.
func (f File) Staged() (Staged, bool) {
	file, staged := f.stored.(*stagedFile)
	if !staged {
		return Staged{}, false
	}
	return file.Staged, true
}

// InStage reports whether a pattern names its files through a stage.
func InStage(pattern string) bool { return strings.HasPrefix(pattern, "@") }

// A quoted name may hold a slash.
var stagePattern = startup.Regexp(`(?s)^@((?:"[^"]*"|[^"/])*)/?(.*)$`)

func (r Resolver) listStage(ctx context.Context, pattern string) ([]File, error) {
	parts := stagePattern().FindStringSubmatch(pattern)
	name, err := catalog.ParseObjectName(parts[1])
	if err != nil {
		return nil, fmt.Errorf("%s: a stage is written @DATABASE.SCHEMA.STAGE/PATH, and a file on disk that starts with @ as ./@NAME", pattern)
	}
	if r.Stages == nil {
		return nil, fmt.Errorf("%s: reading a stage needs a Snowflake account; use the inferred_schema data source", pattern)
	}
	files, err := r.matchStaged(ctx, name, keyPattern(parts[2]))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", pattern, err)
	}
	return files, nil
}

func (r Resolver) matchStaged(ctx context.Context, name catalog.ObjectName, pattern keyPattern) ([]File, error) {
	stage, err := r.Stages.Stage(ctx, name)
	if err != nil {
		return nil, err
	}
	listed, err := r.Stages.List(ctx, catalog.StagePath{Stage: name, Path: pattern.prefix()})
	if err != nil {
		return nil, err
	}
	objects := make([]Object, 0, len(listed))
	for _, file := range listed {
		if strings.HasPrefix(file.Path, pattern.prefix()) {
			objects = append(objects, Object{Key: file.Path, Size: file.Size, Modified: file.Modified, Version: file.MD5})
		}
	}
	if objects, err = pattern.choose(objects); err != nil {
		return nil, err
	}
	files, root := make([]File, len(objects)), "@"+plainest(name)+"/"
	for i, o := range objects {
		version := cmp.Or(o.Version, fmt.Sprintf("%d-%d", o.Size, o.Modified.Unix())) // some stages list no checksum
		stored := &stagedFile{Staged: Staged{stage, o.Key}, name: root + o.Key, version: version, size: o.Size, resolver: r}
		files[i] = File{Name: stored.name, Size: o.Size, Modified: o.Modified, Version: version, stored: stored}
	}
	return files, nil
}

// plainest spells a name without quotes where that means the same.
func plainest(name catalog.ObjectName) string {
	plain := name.Database + "." + name.Schema + "." + name.Name
	if parsed, err := catalog.ParseObjectName(plain); err == nil && parsed == name {
		return plain
	}
	return name.String()
}

type stagedFile struct {
	Staged
	name, version string
	size          int64
	resolver      Resolver
}

func (f *stagedFile) open(ctx context.Context) (io.ReadCloser, error) {
	if f.Stage.External() {
		return f.openInBucket(ctx)
	}
	return f.resolver.Kept.stream(f.name, f.version, func() (io.ReadCloser, error) { return f.download(ctx) })
}

func (f *stagedFile) download(ctx context.Context) (io.ReadCloser, error) {
	body, err := f.resolver.Stages.Download(ctx, catalog.StagePath{Stage: f.Stage.Name, Path: f.Path})
	if err != nil {
		return nil, err
	}
	return &stagedDownload{ReadCloser: body, file: f}, nil
}

// openInBucket goes around Snowflake, which hands out no file of an external stage.
func (f *stagedFile) openInBucket(ctx context.Context) (io.ReadCloser, error) {
	url := strings.TrimSuffix(f.Stage.URL, "/") + "/" + f.Path
	bucket, _, key, err := f.resolver.openBucket(ctx, url)
	var object Object
	if err == nil && f.size > 0 {
		object, err = describe(ctx, bucket, key)
	}
	if err == nil && object.Size != f.size {
		err = ErrChanged
	}
	if err != nil {
		return nil, fmt.Errorf("%s: an external stage is read here straight from its bucket, with this machine's credentials: %s: %w", f.name, url, err)
	}
	return (&bucketObject{name: f.name, bucket: bucket, Object: object, kept: f.resolver.Kept}).open(ctx)
}

// stagedDownload ends cleanly only at the size that was listed.
type stagedDownload struct {
	io.ReadCloser
	file *stagedFile
	read int64
}

func (d *stagedDownload) Read(p []byte) (int, error) {
	const padding = 16 // the most that a stage's encryption adds to the listed size
	n, err := d.ReadCloser.Read(p)
	d.read += int64(n)
	switch missing := d.file.size - d.read; {
	case err != nil && err != io.EOF:
		return n, fmt.Errorf("%s: the download broke off (%s); check the connection and run again", d.file.name, err.Error())
	case missing < 0, err != nil && missing > padding:
		return n, fmt.Errorf("%s: %w", d.file.name, ErrChanged)
	}
	return n, err
}
