package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
)

// How many remote files are worth reading at once: most of the time goes on waiting.
const (
	ParallelReads      = 16
	ParallelSmallReads = 96
)

// BucketOpener connects to cloud storage.
type BucketOpener interface {
	Open(ctx context.Context, at BucketURL) (Bucket, error)
}

// Bucket is a bucket or an Azure container. Its errors wrap ErrDenied and ErrMissing where they apply.
type Bucket interface {
	// List visits the objects whose keys start with prefix. If shallow, each deeper folder is
	// visited as one object whose key ends in a slash.
	List(ctx context.Context, prefix string, shallow bool, visit func(Object)) error
	// Read opens a range of an object, and describes the whole object as it now is.
	Read(ctx context.Context, key string, offset, length int64) (io.ReadCloser, Object, error)
}

// BucketURL names a bucket.
type BucketURL struct {
	Scheme string // as Snowflake spells it
	Host   string // Azure only: ACCOUNT.blob.core.windows.net
	Name   string
}

func (u BucketURL) String() string {
	if u.Host != "" {
		return u.Scheme + "://" + u.Host + "/" + u.Name
	}
	return u.Scheme + "://" + u.Name
}

// ParseBucketURL splits a URL into its bucket and its path. As in Snowflake, the path is
// taken as written, without percent escapes.
func ParseBucketURL(url string) (at BucketURL, path string, err error) {
	scheme, rest, _ := strings.Cut(url, "://")
	switch at.Scheme = strings.ToLower(scheme); at.Scheme {
	case "s3", "s3gov", "s3china", "s3compat", "gcs":
	case "gs":
		at.Scheme = "gcs"
	case "azure":
		at.Host, rest, _ = strings.Cut(rest, "/")
	default:
		return at, "", errors.New("a URL must start with s3://, gcs://, gs:// or azure://; download other files first")
	}
	if at.Name, path, _ = strings.Cut(rest, "/"); at.Name == "" {
		return at, "", errors.New("the URL names no bucket; write s3://BUCKET/PATH, gcs://BUCKET/PATH or azure://ACCOUNT.blob.core.windows.net/CONTAINER/PATH")
	}
	return at, path, nil
}

func (r Resolver) listBucket(ctx context.Context, url string) ([]File, error) {
	if shown, _, signed := strings.Cut(url, "?"); signed && strings.Contains(strings.ToLower(url), "sig") && strings.Contains(url[len(shown):], "=") {
		return nil, fmt.Errorf("%s: take the signature off the URL, since it would reach plans and state, and give credentials in the environment", shown)
	}
	bucket, at, path, err := r.openBucket(ctx, url)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", url, err)
	}
	objects, err := matchObjects(ctx, bucket, keyPattern(path))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", url, err)
	}
	files, root := make([]File, len(objects)), at.String()+"/"
	for i, o := range objects {
		name := root + o.Key
		files[i] = File{Name: name, Size: o.Size, Modified: o.Modified, Version: o.Version, stored: &bucketObject{name: name, bucket: bucket, Object: o, kept: r.Kept}}
	}
	return files, nil
}

func (r Resolver) openBucket(ctx context.Context, url string) (bucket Bucket, at BucketURL, path string, err error) {
	if at, path, err = ParseBucketURL(url); err != nil {
		return nil, at, "", err
	}
	if r.Buckets == nil {
		return nil, at, "", errors.New("buckets cannot be read here")
	}
	bucket, err = r.Buckets.Open(ctx, at)
	return bucket, at, path, err
}

func matchObjects(ctx context.Context, bucket Bucket, pattern keyPattern) ([]Object, error) {
	var listed []Object
	err := bucket.List(ctx, pattern.prefix(), pattern.shallow(), func(o Object) { listed = append(listed, o) })
	if err == nil {
		return pattern.choose(listed)
	}
	// Many public buckets let anyone read a known key, but not list.
	if key := string(pattern); key != "" && key == pattern.prefix() && (errors.Is(err, ErrDenied) || errors.Is(err, ErrMissing)) {
		if only, readErr := describe(ctx, bucket, key); readErr == nil {
			return []Object{only}, nil
		}
	}
	if errors.Is(err, ErrMissing) {
		return nil, fmt.Errorf("%w; check the bucket's name", err)
	}
	return nil, err
}

func describe(ctx context.Context, bucket Bucket, key string) (Object, error) {
	body, object, err := bucket.Read(ctx, key, 0, 1)
	if err != nil {
		return object, err
	}
	return object, body.Close()
}
