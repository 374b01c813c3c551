package source

import (
	"context"

	"terraform-provider-inferred/internal/startup"
)

// Resolver finds the files that patterns name. The zero Resolver reads only the disk.
type Resolver struct {
	Buckets BucketOpener
	Stages  StageReader
	// Kept, if set, spares remote files a second fetch.
	Kept *Kept
	// Archives, if set, spares known zip archives a reading of their directories.
	Archives *Archives
}

// With returns a Resolver that lists zip archives through archives.
func (r Resolver) With(archives *Archives) Resolver {
	r.Archives = archives
	return r
}

// A scheme has at least two letters, unlike a Windows drive.
var urlStart = startup.Regexp(`^[A-Za-z][A-Za-z0-9]+://`)

// match returns at least one file, in any order, or an error.
func (r Resolver) match(ctx context.Context, pattern string) ([]File, error) {
	switch {
	case InStage(pattern):
		return r.listStage(ctx, pattern)
	case urlStart().MatchString(pattern):
		return r.listBucket(ctx, pattern)
	default:
		return listDisk(ctx, pattern)
	}
}
