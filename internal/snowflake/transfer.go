package snowflake

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/snowflakedb/gosnowflake/v2"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/sqlgen"
	"terraform-provider-inferred/internal/startup"
)

// uploadPartSize bounds memory: the driver holds one part for each parallel request.
const uploadPartSize = 8 << 20

// Upload is the outcome of PUT for one file.
type Upload struct {
	Name    string // the base name, which is the same on disk and in the stage
	Skipped bool   // the stage already held a file of this name, whatever its content
}

// Put uploads one file into a folder of an internal stage.
func (c *Client) Put(ctx context.Context, file string, folder catalog.StagePath) ([]Upload, error) {
	return c.put(ctx, file, "", folder)
}

// PutAll uploads every file in dir, which must hold no folders, with one statement.
func (c *Client) PutAll(ctx context.Context, dir string, folder catalog.StagePath) ([]Upload, error) {
	return c.put(ctx, dir, "/*", folder)
}

// PutCopies uploads the files that write puts into a temporary folder, and then removes those.
func (c *Client) PutCopies(ctx context.Context, folder catalog.StagePath, write func(dir string) error) error {
	release, err := c.scratch.open()
	if err != nil {
		return err
	}
	defer release()
	dir, err := os.MkdirTemp(c.scratch.dir, "")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := write(dir); err != nil {
		return err
	}
	_, err = c.PutAll(ctx, dir, folder)
	return err
}

// The driver reads the source as a glob. Brackets escape on Windows too.
var globEscapes = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]", `\`, `[\\]`)

func (c *Client) put(ctx context.Context, path, wildcard string, folder catalog.StagePath) ([]Upload, error) {
	absolute, err := filepath.Abs(path) // the driver would look beside the executable
	if err != nil {
		return nil, err
	}
	ctx = gosnowflake.WithFileTransferOptions(ctx, &gosnowflake.SnowflakeFileTransferOptions{MultiPartThreshold: uploadPartSize})
	rows, err := c.Query(ctx, sqlgen.Put(globEscapes.Replace(filepath.ToSlash(absolute))+wildcard, folder))
	if err != nil {
		return nil, fmt.Errorf("uploading to %s: %w", folder, err)
	}
	uploads := make([]Upload, len(rows))
	for i, row := range rows {
		name, status := row.Text("target"), row.Text("status")
		if status != "UPLOADED" && status != "SKIPPED" {
			return nil, fmt.Errorf("uploading %s to %s ended with status %s; apply again", name, folder, status)
		}
		uploads[i] = Upload{Name: name, Skipped: status == "SKIPPED"}
	}
	return uploads, nil
}

// List returns the staged files whose paths begin with prefix.
func (c *Client) List(ctx context.Context, prefix catalog.StagePath) ([]catalog.StagedFile, error) {
	rows, err := c.Query(ctx, sqlgen.List(prefix))
	if err != nil {
		return nil, fmt.Errorf("listing %s: %w", prefix, err)
	}
	if len(rows) == 0 {
		return nil, nil
	}
	root, err := c.listedRoot(ctx, prefix.Stage, rows[0].Text("name"))
	if err != nil {
		return nil, err
	}
	files := make([]catalog.StagedFile, 0, len(rows))
	for _, row := range rows {
		name := row.Text("name")
		if len(name) < len(root) || !strings.EqualFold(name[:len(root)], root) {
			return nil, fmt.Errorf("listing %s: %s is not under %s", prefix, name, root)
		}
		path, inFolder := strings.CutPrefix(name[len(root):], "/")
		if !inFolder && !strings.HasSuffix(root, "/") {
			continue // a URL that ends in orders also lists orders_old/
		}
		modified, err := time.Parse("Mon, 2 Jan 2006 15:04:05 MST", row.Text("last_modified"))
		if err != nil {
			return nil, fmt.Errorf("listing %s: %w", prefix, err)
		}
		files = append(files, catalog.StagedFile{Path: path, Size: row.Int("size"), MD5: row.Text("md5"), Modified: modified.UTC()})
	}
	return files, nil
}

var urlScheme = startup.Regexp(`^[a-z0-9]+://`)

// listedRoot returns what LIST puts before each path: an external stage's URL, or an
// internal stage's name.
func (c *Client) listedRoot(ctx context.Context, name catalog.ObjectName, example string) (string, error) {
	if !urlScheme().MatchString(example) {
		if root := strings.ToLower(name.Name); strings.HasPrefix(example, root+"/") {
			return root, nil
		}
		root, _, _ := strings.Cut(example, "/")
		return root, nil
	}
	stage, err := c.Cached().Stage(ctx, name)
	if err != nil {
		return "", err
	}
	if stage == nil {
		return "", fmt.Errorf("stage %s %w", name, ErrNotFound)
	}
	return stage.URL, nil
}

// Download streams one file of an internal stage, as it was uploaded.
func (c *Client) Download(ctx context.Context, file catalog.StagePath) (io.ReadCloser, error) {
	stream, err := c.stream(ctx, file)
	if failure, ok := errors.AsType[*Error](err); ok && failure.Code == gosnowflake.ErrGetStreamMultipleFiles {
		stream, err = c.buffer(ctx, file)
	}
	if err != nil {
		return nil, fmt.Errorf("downloading %s: %w", file, err)
	}
	return stream, nil
}

// buffer fetches a file whose path is the beginning of another's. The driver cannot
// stream such a file, because GET matches by prefix.
func (c *Client) buffer(ctx context.Context, file catalog.StagePath) (io.ReadCloser, error) {
	var content bytes.Buffer
	err := c.Exec(gosnowflake.WithFileGetStream(ctx, &content), sqlgen.Get(file, filepath.ToSlash(os.TempDir())))
	return io.NopCloser(&content), err
}

func (c *Client) stream(ctx context.Context, file catalog.StagePath) (io.ReadCloser, error) {
	conn, err := c.db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Close() // the bytes come from cloud storage, not through the connection

	var stream io.ReadCloser
	err = conn.Raw(func(driverConn any) (err error) {
		streamer, ok := driverConn.(gosnowflake.SnowflakeConnection)
		if !ok {
			return errors.ErrUnsupported
		}
		stream, err = streamer.DownloadStream(ctx, "@"+file.Stage.String(), file.Path)
		return err
	})
	return stream, translate("GET", err)
}
