package source

import (
	"bytes"
	"context"
	"io"
	"sync"
	"sync/atomic"
)

// keptBytes is the most that a Kept holds. Objects past it are fetched each time.
const keptBytes = 32 << 20

// Kept holds the small objects that have been fetched. A load reads a file several times,
// and for a small one the requests cost far more than the reading.
type Kept struct {
	contents sync.Map // []byte by objectVersion
	size     atomic.Int64
}

type objectVersion struct{ name, version string }

// keep returns the object itself unless it is worth keeping. A nil Kept keeps nothing.
func (k *Kept) keep(o *bucketObject) object {
	if k == nil || o.Size > smallFile || o.Version == "" {
		return o
	}
	return keptObject{o, k}
}

type keptObject struct {
	*bucketObject
	kept *Kept
}

func (o keptObject) open(ctx context.Context) (io.ReadCloser, error) {
	key := objectVersion{o.name, o.Version}
	if content, found := o.kept.contents.Load(key); found {
		return inMemory{bytes.NewReader(content.([]byte))}, nil
	}
	stream, err := o.bucketObject.open(ctx)
	if err != nil || o.kept.size.Load() >= keptBytes {
		return stream, err
	}
	defer stream.Close()
	content := make([]byte, o.Size)
	if _, err := io.ReadFull(stream, content); err != nil {
		return nil, err
	}
	o.kept.contents.Store(key, content)
	o.kept.size.Add(o.Size)
	return inMemory{bytes.NewReader(content)}, nil
}

// inMemory is io.NopCloser, but keeps ReadAt.
type inMemory struct{ *bytes.Reader }

func (inMemory) Close() error { return nil }
